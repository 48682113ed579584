// What Java's standard library does to types. A member that is not listed is still the library's, but the supertypes
// that a class has among these are all listed. `private` marks a class that nothing can extend.
import java.io.*;
import java.lang.ref.*;
import java.lang.reflect.*;
import java.util.*;
import java.util.concurrent.*;
import java.util.function.*;
import java.util.stream.*;

package java.lang;
class Object {
  boolean equals(Object o) {} int hashCode() {} String toString() {} Class<?> getClass() {} Object clone() {}
  void finalize() {} void notify() {} void notifyAll() {} void wait(long... time) {}
}
interface Cloneable {}
interface Comparable<T> { int compareTo(T o); }
interface Runnable { void run(); }
interface AutoCloseable { void close(); }
interface Appendable { Appendable append(Object o); }
interface Iterable<T> { Iterator<T> iterator(); void forEach(Consumer<T> c) {} Spliterator<T> spliterator() {} }
interface CharSequence { int length(); char charAt(int i); CharSequence subSequence(int a, int b); boolean isEmpty() {} }
private class String implements Serializable, Comparable<String>, CharSequence {
  static String valueOf(Object... o) {} static String format(Object... o) {} static String join(Object... o) {}
  String substring(int... i) {} String trim() {} String strip() {} String intern() {} String concat(String s) {}
  String toLowerCase(Object... o) {} String toUpperCase(Object... o) {} String replace(Object a, Object b) {}
  String replaceAll(String a, String b) {} String repeat(int n) {} String formatted(Object... o) {} String[] split(Object... o) {}
  char[] toCharArray() {} byte[] getBytes(Object... o) {} int indexOf(Object... o) {} int lastIndexOf(Object... o) {}
  int codePointAt(int i) {} boolean contains(Object o) {} boolean startsWith(Object... o) {} boolean endsWith(String s) {}
  boolean equalsIgnoreCase(String s) {} boolean matches(String s) {} boolean isBlank() {}
}
private class StringBuilder implements Serializable, Appendable, CharSequence { StringBuilder append(Object... o) {} StringBuilder insert(Object... o) {} }
private class StringBuffer implements Serializable, Appendable, CharSequence { StringBuffer append(Object... o) {} }
class Number implements Serializable {
  int intValue() {} long longValue() {} float floatValue() {} double doubleValue() {} byte byteValue() {} short shortValue() {}
}
private class Boolean implements Serializable, Comparable<Boolean> {
  static Boolean TRUE, FALSE; static Boolean valueOf(Object o) {} static boolean parseBoolean(String s) {} boolean booleanValue() {}
}
private class Character implements Serializable, Comparable<Character> { static char MIN_VALUE, MAX_VALUE; static Character valueOf(char c) {} char charValue() {} }
private class Byte extends Number implements Comparable<Byte> { static byte MIN_VALUE, MAX_VALUE; static Byte valueOf(Object o) {} }
private class Short extends Number implements Comparable<Short> { static short MIN_VALUE, MAX_VALUE; static Short valueOf(Object o) {} }
private class Integer extends Number implements Comparable<Integer> {
  static int MIN_VALUE, MAX_VALUE; static Integer valueOf(Object... o) {} static int parseInt(Object... o) {}
  static int compare(int a, int b) {} static String toString(int i, int... radix) {} static String toHexString(int i) {}
}
private class Long extends Number implements Comparable<Long> {
  static long MIN_VALUE, MAX_VALUE; static Long valueOf(Object... o) {} static long parseLong(Object... o) {} static String toString(long i, int... radix) {}
}
private class Float extends Number implements Comparable<Float> { static float MIN_VALUE, MAX_VALUE, NaN; static Float valueOf(Object o) {} static float parseFloat(String s) {} }
private class Double extends Number implements Comparable<Double> {
  static double MIN_VALUE, MAX_VALUE, NaN, POSITIVE_INFINITY, NEGATIVE_INFINITY; static Double valueOf(Object o) {} static double parseDouble(String s) {}
}
private class Math {
  static int min(int a, int b) {} static long min(long a, long b) {} static double min(double a, double b) {}
  static int max(int a, int b) {} static long max(long a, long b) {} static double max(double a, double b) {}
  static int abs(int a) {} static long abs(long a) {} static double abs(double a) {} static long round(double a) {} static int round(float a) {}
  static double PI, E; static double sqrt(double a) {} static double pow(double a, double b) {} static double log(double a) {}
  static double exp(double a) {} static double floor(double a) {} static double ceil(double a) {} static double sin(double a) {} static double cos(double a) {}
}
private class System { static long currentTimeMillis() {} static long nanoTime() {} static String getProperty(String... s) {} static PrintStream out, err; static InputStream in; }
private class Class<T> implements Serializable, Type, AnnotatedElement {
  T cast(Object o) {} T newInstance() {} T[] getEnumConstants() {} String getName() {} String getSimpleName() {} Class<?> getSuperclass() {}
  Constructor<T> getConstructor(Object... o) {} Constructor<T> getDeclaredConstructor(Object... o) {} static Class<?> forName(Object... o) {}
}
class Enum<E> implements Serializable, Comparable<E> { String name() {} int ordinal() {} static E[] values() {} static E valueOf(String s) {} static <T> T valueOf(Class<T> c, String s) {} }
class Thread implements Runnable { void run() {} void start() {} void join(long... time) {} void interrupt() {} String getName() {} }
class ThreadLocal<T> { T get() {} void set(T t) {} void remove() {} T initialValue() {} static <S> ThreadLocal<S> withInitial(Supplier<S> s) {} }
class Throwable implements Serializable { String getMessage() {} Throwable getCause() {} Throwable initCause(Throwable t) {} void printStackTrace(Object... o) {} }
class Error extends Throwable {}
class Exception extends Throwable {}
class RuntimeException extends Exception {}
class IllegalArgumentException extends RuntimeException {}
class IllegalStateException extends RuntimeException {}
class NullPointerException extends RuntimeException {}
class UnsupportedOperationException extends RuntimeException {}

package java.lang.reflect;
interface Type {}
interface AnnotatedElement { <A> A getAnnotation(Class<A> c); }
private class Constructor<T> implements AnnotatedElement { T newInstance(Object... o) {} }

package java.lang.ref;
class Reference<T> { T get() {} void clear() {} }
class WeakReference<T> extends Reference<T> { WeakReference(T t, Object... queue) {} }
class SoftReference<T> extends Reference<T> { SoftReference(T t, Object... queue) {} }

package java.io;
interface Serializable {}
interface Closeable extends AutoCloseable { void close(); }
class IOException extends Exception {}
class InputStream implements Closeable { int read(Object... o) {} long skip(long n) {} int available() {} void close() {} void mark(int n) {} void reset() {} }
class OutputStream implements Closeable { void write(Object... o) {} void flush() {} void close() {} }
class Reader implements Closeable { int read(Object... o) {} void close() {} }
class Writer implements Closeable, Appendable { void write(Object... o) {} void flush() {} void close() {} }
class PrintStream extends OutputStream implements Appendable { void print(Object o) {} void println(Object... o) {} }
class ByteArrayInputStream extends InputStream {}
class ByteArrayOutputStream extends OutputStream { byte[] toByteArray() {} }
class FileInputStream extends InputStream {}
class FileOutputStream extends OutputStream {}
class StringReader extends Reader {}
class InputStreamReader extends Reader {}
class BufferedReader extends Reader { String readLine() {} }
class StringWriter extends Writer {}
class PrintWriter extends Writer {}
private class File implements Serializable, Comparable<File> { String getName() {} String getPath() {} String getAbsolutePath() {} File getParentFile() {} }

package java.util.function;
interface Supplier<T> { T get(); }
interface Consumer<T> { void accept(T t); }
interface BiConsumer<T, U> { void accept(T t, U u); }
interface Function<T, R> { R apply(T t); <V> Function<T, V> andThen(Function<R, V> f) {} static <S> Function<S, S> identity() {} }
interface BiFunction<T, U, R> { R apply(T t, U u); }
interface UnaryOperator<T> extends Function<T, T> {}
interface BinaryOperator<T> extends BiFunction<T, T, T> {}
interface Predicate<T> { boolean test(T t); Predicate<T> and(Predicate<T> p) {} Predicate<T> or(Predicate<T> p) {} Predicate<T> negate() {} }
interface BiPredicate<T, U> { boolean test(T t, U u); }
interface IntFunction<R> { R apply(int i); }
interface ToIntFunction<T> { int applyAsInt(T t); }
interface ToLongFunction<T> { long applyAsLong(T t); }
interface ToDoubleFunction<T> { double applyAsDouble(T t); }

package java.util;
interface Iterator<E> { boolean hasNext(); E next(); void remove() {} void forEachRemaining(Consumer<E> c) {} }
interface ListIterator<E> extends Iterator<E> { boolean hasPrevious(); E previous(); int nextIndex(); int previousIndex(); void set(E e); void add(E e); }
interface Enumeration<E> { boolean hasMoreElements(); E nextElement(); }
interface Spliterator<T> { boolean tryAdvance(Consumer<T> c); }
interface RandomAccess {}
interface Comparator<T> {
  int compare(T a, T b); Comparator<T> reversed() {} Comparator<T> thenComparing(Function<T, ?> f, Object... more) {}
  static <S> Comparator<S> comparing(Function<S, ?> f, Object... more) {} static <S> Comparator<S> comparingInt(ToIntFunction<S> f) {}
}
interface Collection<E> extends Iterable<E> {
  int size(); boolean isEmpty(); boolean contains(Object o); Object[] toArray(); <T> T[] toArray(T[] a); boolean add(E e);
  boolean remove(Object o); boolean containsAll(Collection<?> c); boolean addAll(Collection<E> c); boolean removeAll(Collection<?> c);
  boolean retainAll(Collection<?> c); void clear(); boolean removeIf(Predicate<E> p) {} Stream<E> stream() {} Stream<E> parallelStream() {}
}
interface List<E> extends Collection<E> {
  E get(int i); E set(int i, E e); void add(int i, E e); E remove(int i); boolean addAll(int i, Collection<E> c); int indexOf(Object o);
  int lastIndexOf(Object o); ListIterator<E> listIterator(); ListIterator<E> listIterator(int i); List<E> subList(int a, int b);
  E getFirst() {} E getLast() {} void sort(Comparator<E> c) {} void replaceAll(UnaryOperator<E> f) {}
  static <T> List<T> of(T... t) {} static <T> List<T> copyOf(Collection<T> c) {}
}
interface Set<E> extends Collection<E> { static <T> Set<T> of(T... t) {} static <T> Set<T> copyOf(Collection<T> c) {} }
interface SortedSet<E> extends Set<E> {
  Comparator<E> comparator(); E first(); E last(); SortedSet<E> subSet(E a, E b); SortedSet<E> headSet(E e); SortedSet<E> tailSet(E e);
}
interface NavigableSet<E> extends SortedSet<E> {
  E lower(E e); E floor(E e); E ceiling(E e); E higher(E e); E pollFirst(); E pollLast(); NavigableSet<E> descendingSet(); Iterator<E> descendingIterator();
  NavigableSet<E> subSet(E a, boolean x, E b, boolean y); NavigableSet<E> headSet(E e, boolean x); NavigableSet<E> tailSet(E e, boolean x);
}
interface Queue<E> extends Collection<E> { boolean offer(E e); E remove(); E poll(); E element(); E peek(); }
interface Deque<E> extends Queue<E> {
  void push(E e); E pop(); void addFirst(E e); void addLast(E e); E getFirst(); E getLast(); E removeFirst(); E removeLast();
  E peekFirst(); E peekLast(); E pollFirst(); E pollLast(); Iterator<E> descendingIterator();
}
interface Map<K, V> {
  interface Entry<K, V> { K getKey(); V getValue(); V setValue(V v); }
  int size(); boolean isEmpty(); boolean containsKey(Object k); boolean containsValue(Object v); V get(Object k); V put(K k, V v);
  V remove(Object k); void putAll(Map<K, V> m); void clear(); Set<K> keySet(); Collection<V> values(); Set<Entry<K, V>> entrySet();
  V getOrDefault(Object k, V v) {} V putIfAbsent(K k, V v) {} V computeIfAbsent(K k, Function<K, V> f) {} V compute(K k, BiFunction<K, V, V> f) {}
  V computeIfPresent(K k, BiFunction<K, V, V> f) {} V merge(K k, V v, BiFunction<V, V, V> f) {} void forEach(BiConsumer<K, V> c) {}
  static <A, B> Map<A, B> of() {} static <A, B> Map<A, B> of(A k, B v, Object... more) {} static <A, B> Map<A, B> copyOf(Map<A, B> m) {}
  static <A, B> Entry<A, B> entry(A k, B v) {}
}
interface SortedMap<K, V> extends Map<K, V> {
  Comparator<K> comparator(); K firstKey(); K lastKey(); SortedMap<K, V> subMap(K a, K b); SortedMap<K, V> headMap(K k); SortedMap<K, V> tailMap(K k);
}
interface NavigableMap<K, V> extends SortedMap<K, V> {
  Entry<K, V> firstEntry(); Entry<K, V> lastEntry(); Entry<K, V> floorEntry(K k); Entry<K, V> ceilingEntry(K k);
  Entry<K, V> lowerEntry(K k); Entry<K, V> higherEntry(K k); NavigableMap<K, V> descendingMap(); NavigableSet<K> navigableKeySet();
}
class AbstractCollection<E> implements Collection<E> {
  boolean isEmpty() {} boolean contains(Object o) {} Object[] toArray() {} <T> T[] toArray(T[] a) {} boolean add(E e) {} boolean remove(Object o) {}
  boolean containsAll(Collection<?> c) {} boolean addAll(Collection<E> c) {} boolean removeAll(Collection<?> c) {} boolean retainAll(Collection<?> c) {}
  void clear() {}
}
class AbstractList<E> extends AbstractCollection<E> implements List<E> {
  int modCount; Iterator<E> iterator() {} ListIterator<E> listIterator() {} int indexOf(Object o) {} List<E> subList(int a, int b) {}
}
class AbstractSequentialList<E> extends AbstractList<E> {}
class AbstractSet<E> extends AbstractCollection<E> implements Set<E> {}
class AbstractQueue<E> extends AbstractCollection<E> implements Queue<E> {}
class AbstractMap<K, V> implements Map<K, V> {
  int size() {} boolean isEmpty() {} boolean containsKey(Object k) {} boolean containsValue(Object v) {} V get(Object k) {} V put(K k, V v) {}
  V remove(Object k) {} void putAll(Map<K, V> m) {} void clear() {} Set<K> keySet() {} Collection<V> values() {}
  static class SimpleEntry<K, V> implements Map.Entry<K, V>, Serializable { SimpleEntry(K k, V v) {} }
  static class SimpleImmutableEntry<K, V> implements Map.Entry<K, V>, Serializable { SimpleImmutableEntry(K k, V v) {} }
}
class ArrayList<E> extends AbstractList<E> implements RandomAccess, Cloneable, Serializable { ArrayList(Collection<E> c) {} }
class LinkedList<E> extends AbstractSequentialList<E> implements Deque<E>, Cloneable, Serializable { LinkedList(Collection<E> c) {} }
class Vector<E> extends AbstractList<E> implements RandomAccess, Cloneable, Serializable { E elementAt(int i) {} Enumeration<E> elements() {} }
class Stack<E> extends Vector<E> { E push(E e) {} E pop() {} E peek() {} }
class ArrayDeque<E> extends AbstractCollection<E> implements Deque<E>, Cloneable, Serializable {}
class PriorityQueue<E> extends AbstractQueue<E> implements Serializable {}
class HashSet<E> extends AbstractSet<E> implements Cloneable, Serializable { HashSet(Collection<E> c) {} }
class LinkedHashSet<E> extends HashSet<E> { LinkedHashSet(Collection<E> c) {} }
class TreeSet<E> extends AbstractSet<E> implements NavigableSet<E>, Cloneable, Serializable { TreeSet(Collection<E> c) {} }
class EnumSet<E> extends AbstractSet<E> implements Serializable { static <T> EnumSet<T> of(T... t) {} static <T> EnumSet<T> noneOf(Class<T> c) {} static <T> EnumSet<T> allOf(Class<T> c) {} }
class HashMap<K, V> extends AbstractMap<K, V> implements Cloneable, Serializable { HashMap(Map<K, V> m) {} }
class LinkedHashMap<K, V> extends HashMap<K, V> { LinkedHashMap(Map<K, V> m) {} }
class TreeMap<K, V> extends AbstractMap<K, V> implements NavigableMap<K, V>, Cloneable, Serializable { TreeMap(Map<K, V> m) {} }
class EnumMap<K, V> extends AbstractMap<K, V> implements Serializable {}
class IdentityHashMap<K, V> extends AbstractMap<K, V> implements Serializable {}
class WeakHashMap<K, V> extends AbstractMap<K, V> {}
class Dictionary<K, V> { Enumeration<K> keys() {} Enumeration<V> elements() {} }
class Hashtable<K, V> extends Dictionary<K, V> implements Map<K, V>, Cloneable, Serializable {}
class Properties extends Hashtable<Object, Object> { String getProperty(String... s) {} }
class StringTokenizer implements Enumeration<Object> { String nextToken() {} }
class ServiceLoader<S> implements Iterable<S> { static <T> ServiceLoader<T> load(Class<T> c, Object... loader) {} }
private class Optional<T> {
  static <U> Optional<U> of(U u) {} static <U> Optional<U> ofNullable(U u) {} static <U> Optional<U> empty() {} T get() {} T orElse(T t) {}
  T orElseGet(Supplier<T> s) {} T orElseThrow(Object... s) {} boolean isPresent() {} boolean isEmpty() {} void ifPresent(Consumer<T> c) {}
  void ifPresentOrElse(Consumer<T> c, Runnable r) {} Optional<T> filter(Predicate<T> p) {} Optional<T> or(Supplier<?> s) {}
  <U> Optional<U> map(Function<T, U> f) {} <U> Optional<U> flatMap(Function<T, Optional<U>> f) {} Stream<T> stream() {}
}
private class Objects {
  static <T> T requireNonNull(T t, Object... why) {} static <T> T requireNonNullElse(T t, T other) {} static boolean equals(Object a, Object b) {}
  static int hash(Object... o) {} static int hashCode(Object o) {} static String toString(Object o, String... other) {}
}
private class Arrays {
  static <T> List<T> asList(T... t) {} static <T> Stream<T> stream(T[] t, int... range) {} static <T> T copyOf(T array, Object... more) {}
  static <T> T copyOfRange(T array, Object... more) {} static <T> void sort(T[] t, Comparator<T> c) {} static String toString(Object array) {}
}
private class Collections {
  static List EMPTY_LIST; static Set EMPTY_SET; static Map EMPTY_MAP;
  static <T> List<T> emptyList() {} static <T> Set<T> emptySet() {} static <K, V> Map<K, V> emptyMap() {} static <T> Iterator<T> emptyIterator() {}
  static <T> List<T> singletonList(T t) {} static <T> Set<T> singleton(T t) {} static <K, V> Map<K, V> singletonMap(K k, V v) {}
  static <T> List<T> nCopies(int n, T t) {} static <T> List<T> unmodifiableList(List<T> l) {} static <T> Set<T> unmodifiableSet(Set<T> s) {}
  static <T> Collection<T> unmodifiableCollection(Collection<T> c) {} static <K, V> Map<K, V> unmodifiableMap(Map<K, V> m) {}
  static <T> SortedSet<T> unmodifiableSortedSet(SortedSet<T> s) {} static <K, V> SortedMap<K, V> unmodifiableSortedMap(SortedMap<K, V> m) {}
  static <T> List<T> synchronizedList(List<T> l) {} static <T> Set<T> synchronizedSet(Set<T> s) {} static <K, V> Map<K, V> synchronizedMap(Map<K, V> m) {}
  static <T> Enumeration<T> enumeration(Collection<T> c) {} static <T> ArrayList<T> list(Enumeration<T> e) {} static <T> Comparator<T> reverseOrder(Object... c) {}
  static <T> void sort(List<T> l, Comparator<T> c) {} static <T> T min(Collection<T> c, Comparator<T>... by) {} static <T> T max(Collection<T> c, Comparator<T>... by) {}
}

package java.util.stream;
interface Stream<T> extends AutoCloseable {
  static <U> Stream<U> of(U... u) {} static <U> Stream<U> concat(Stream<U> a, Stream<U> b) {}
  <R> Stream<R> map(Function<T, R> f); <R> Stream<R> flatMap(Function<T, Stream<R>> f); Stream<T> filter(Predicate<T> p); Stream<T> peek(Consumer<T> c);
  Stream<T> sorted(); Stream<T> sorted(Comparator<T> c); Stream<T> distinct(); Stream<T> limit(long n); Stream<T> skip(long n); Stream<T> parallel();
  Stream<T> takeWhile(Predicate<T> p); Stream<T> dropWhile(Predicate<T> p); void forEach(Consumer<T> c); void forEachOrdered(Consumer<T> c);
  boolean anyMatch(Predicate<T> p); boolean allMatch(Predicate<T> p); boolean noneMatch(Predicate<T> p); long count(); List<T> toList();
  Optional<T> findFirst(); Optional<T> findAny(); Optional<T> min(Comparator<T> c); Optional<T> max(Comparator<T> c); Iterator<T> iterator();
  Optional<T> reduce(BinaryOperator<T> f); T reduce(T t, BinaryOperator<T> f); <R> R collect(Collector<T, ?, R> c);
  IntStream mapToInt(ToIntFunction<T> f); LongStream mapToLong(ToLongFunction<T> f); DoubleStream mapToDouble(ToDoubleFunction<T> f);
}
interface Collector<T, A, R> {}
private class Collectors {
  static <T> Collector<T, ?, List<T>> toList() {} static <T> Collector<T, ?, Set<T>> toSet() {} static Collector<?, ?, String> joining(Object... o) {}
  static <T, K, V> Collector<T, ?, Map<K, V>> toMap(Function<T, K> k, Function<T, V> v, Object... more) {}
  static <T, K> Collector<T, ?, Map<K, List<T>>> groupingBy(Function<T, K> k) {}
}

package java.util.concurrent;
interface Callable<V> { V call(); }
interface Future<V> { V get(Object... time); boolean isDone(); boolean cancel(boolean b); }
interface Executor { void execute(Runnable r); }
interface ExecutorService extends Executor, AutoCloseable { <T> Future<T> submit(Callable<T> c); void shutdown(); }
interface BlockingQueue<E> extends Queue<E> { E take(); void put(E e); E poll(long n, Object unit); }
interface ConcurrentMap<K, V> extends Map<K, V> {}
class ConcurrentHashMap<K, V> extends AbstractMap<K, V> implements ConcurrentMap<K, V>, Serializable {}
class ConcurrentLinkedQueue<E> extends AbstractQueue<E> implements Serializable {}
class LinkedBlockingQueue<E> extends AbstractQueue<E> implements BlockingQueue<E>, Serializable {}
class ArrayBlockingQueue<E> extends AbstractQueue<E> implements BlockingQueue<E>, Serializable {}
class CopyOnWriteArrayList<E> implements List<E>, RandomAccess, Cloneable, Serializable {}
interface CompletionStage<T> {
  <U> CompletableFuture<U> thenApply(Function<T, U> f); <U> CompletableFuture<U> thenCompose(Function<T, CompletionStage<U>> f);
  CompletableFuture<Void> thenAccept(Consumer<T> c); CompletableFuture<T> whenComplete(BiConsumer<T, Throwable> c);
  CompletableFuture<T> exceptionally(Function<Throwable, T> f); <U> CompletableFuture<U> handle(BiFunction<T, Throwable, U> f);
}
class CompletableFuture<T> implements Future<T>, CompletionStage<T> {
  static <U> CompletableFuture<U> completedFuture(U u) {} static <U> CompletableFuture<U> supplyAsync(Supplier<U> s, Object... executor) {} T join() {}
}

package java.util.concurrent.atomic;
class AtomicReference<V> implements Serializable { AtomicReference(V v) {} V get() {} void set(V v) {} V getAndSet(V v) {} V updateAndGet(UnaryOperator<V> f) {} }
class AtomicInteger extends Number { int get() {} int incrementAndGet() {} int getAndIncrement() {} }
class AtomicLong extends Number { long get() {} long incrementAndGet() {} long getAndIncrement() {} }
