// What Kotlin's standard library and coroutines do to types, on top of Java's prelude. All of it is in one package.
// An extension with `override` is really a member. `ArrayOf<T>` has the members of an array.
package kotlin

typealias Any = java.lang.Object
typealias Int = java.lang.Integer
typealias Char = java.lang.Character
typealias List<T> = java.util.List<T>
typealias MutableList<T> = java.util.List<T>
typealias ArrayList<T> = java.util.ArrayList<T>
typealias Set<T> = java.util.Set<T>
typealias MutableSet<T> = java.util.Set<T>
typealias HashSet<T> = java.util.HashSet<T>
typealias LinkedHashSet<T> = java.util.LinkedHashSet<T>
typealias Collection<T> = java.util.Collection<T>
typealias MutableCollection<T> = java.util.Collection<T>
typealias Iterator<T> = java.util.Iterator<T>
typealias MutableIterator<T> = java.util.Iterator<T>
typealias Comparator<T> = java.util.Comparator<T>
typealias Map<K, V> = java.util.Map<K, V>
typealias MutableMap<K, V> = java.util.Map<K, V>
typealias HashMap<K, V> = java.util.HashMap<K, V>
typealias LinkedHashMap<K, V> = java.util.LinkedHashMap<K, V>
typealias IntRange = ClosedRange<Int>
typealias LongRange = ClosedRange<Long>

class ArrayOf<T> : List<T>
class ArrayDeque<T> : java.util.LinkedList<T>
class ClosedRange<T> : Iterable<T>
interface Sequence<T> : Iterable<T>
class Pair<A, B>(val first: A, val second: B)
class Triple<A, B, C>(val first: A, val second: B, val third: C)
class IndexedValue<T>(val index: Int, val value: T)
class Lazy<T>(val value: T)
class Result<T>
class KClass<T>
class Regex
interface Flow<T>
interface StateFlow<T> : Flow<T>
class MutableStateFlow<T>(var value: T) : StateFlow<T>
interface Deferred<T>

fun <T, R> T.let(f: (T) -> R): R
fun <T, R> T.run(f: T.() -> R): R
fun <T> T.apply(f: T.() -> Unit): T
fun <T> T.also(f: (T) -> Unit): T
fun <T> T.takeIf(f: (T) -> Boolean): T
fun <T> T.takeUnless(f: (T) -> Boolean): T
fun <T, R> T.use(f: (T) -> R): R
fun <T, R> T.withLock(f: () -> R): R
fun <A, B> A.to(b: B): Pair<A, B>
fun <T, R> with(t: T, f: T.() -> R): R
fun <R> run(f: () -> R): R
fun <R> synchronized(lock: Any, f: () -> R): R
fun repeat(n: Int, f: (Int) -> Unit)
fun <T> requireNotNull(t: T, f: () -> Any = null): T
fun <T> checkNotNull(t: T, f: () -> Any = null): T
fun <T> assertNotNull(t: T, message: String = null): T
fun <T> assertIs(t: Any, message: String = null): T
fun <T> assertFailsWith(vararg about: Any, f: () -> Unit): T
fun require(condition: Boolean, f: () -> Any = null)
fun check(condition: Boolean, f: () -> Any = null)
fun error(message: Any): Nothing
fun TODO(reason: String = null): Nothing
fun <T> minOf(vararg t: T): T
fun <T> maxOf(vararg t: T): T
fun <T> lazy(mode: Any = null, f: () -> T): Lazy<T>
fun <T> Lazy<T>.getValue(owner: Any, property: Any): T
fun <R> runCatching(f: () -> R): Result<R>
fun <T> Result<T>.getOrNull(): T
fun <T> Result<T>.getOrThrow(): T
fun <T> Result<T>.getOrElse(f: (Throwable) -> Any): T
fun <T> Result<T>.onSuccess(f: (T) -> Unit): Result<T>
fun <T> Result<T>.onFailure(f: (Throwable) -> Unit): Result<T>
fun <T, R> Result<T>.map(f: (T) -> R): Result<R>
val <T> KClass<T>.java: Class<T>
val <T> KClass<T>.javaObjectType: Class<T>
val <T> Class<T>.kotlin: KClass<T>
val <T> T.javaClass: Class<T>
fun <T> enumValues(): Array<T>
fun <T> enumValueOf(name: String): T

override fun Number.toByte(): Byte
override fun Number.toShort(): Short
override fun Number.toInt(): Int
override fun Number.toLong(): Long
override fun Number.toFloat(): Float
override fun Number.toDouble(): Double
override fun Number.toChar(): Char
override fun Int.shl(n: Int): Int
override fun Int.shr(n: Int): Int
override fun Int.ushr(n: Int): Int
override fun Long.shl(n: Int): Long
override fun Long.shr(n: Int): Long
override fun Long.ushr(n: Int): Long
override fun Int.and(n: Int): Int
override fun Int.or(n: Int): Int
override fun Int.xor(n: Int): Int
override fun Long.and(n: Long): Long
override fun Long.or(n: Long): Long
override fun Long.xor(n: Long): Long
fun <T : Number> T.until(end: Any): ClosedRange<T>
fun <T : Number> T.downTo(end: Any): ClosedRange<T>
fun <T> ClosedRange<T>.step(n: Any): ClosedRange<T>
fun <T : Comparable<T>> T.coerceAtMost(t: T): T
fun <T : Comparable<T>> T.coerceAtLeast(t: T): T
val Char.code: Int

fun buildString(size: Int = 0, f: StringBuilder.() -> Unit): String
override fun CharSequence.get(i: Int): Char
fun CharSequence.iterator(): Iterator<Char>
fun CharSequence.split(vararg o: Any, limit: Int = 0): List<String>
fun CharSequence.lines(): List<String>
fun String.toInt(radix: Int = 10): Int
fun String.toLong(radix: Int = 10): Long
fun String.toByteArray(charset: Any = null): ByteArray
fun String.encodeToByteArray(): ByteArray
fun String.toRegex(vararg o: Any): Regex
fun String.orEmpty(): String
fun String.lowercase(vararg o: Any): String
fun String.uppercase(vararg o: Any): String
fun String.trimIndent(vararg o: Any): String
fun String.trimMargin(vararg o: Any): String
fun String.trimStart(vararg o: Any): String
fun String.trimEnd(vararg o: Any): String
fun String.removePrefix(vararg o: Any): String
fun String.removeSuffix(vararg o: Any): String
fun String.substringBefore(vararg o: Any): String
fun String.substringAfter(vararg o: Any): String
fun String.substringBeforeLast(vararg o: Any): String
fun String.substringAfterLast(vararg o: Any): String
fun String.padStart(vararg o: Any): String
fun String.padEnd(vararg o: Any): String
fun String.take(vararg o: Any): String
fun String.drop(vararg o: Any): String
fun String.dropLast(vararg o: Any): String
fun String.replaceFirstChar(vararg o: Any): String

fun <T> arrayOf(vararg t: T): Array<T>
fun <T> emptyArray(): Array<T>
fun <T> arrayOfNulls(n: Int): Array<T>
fun <T> Array(n: Int, f: (Int) -> T): Array<T>
fun <T> List(n: Int, f: (Int) -> T): List<T>
fun ByteArray(n: Int, f: (Int) -> Byte = null): ByteArray
fun byteArrayOf(vararg t: Byte): ByteArray
fun CharArray(n: Int, f: (Int) -> Char = null): CharArray
fun charArrayOf(vararg t: Char): CharArray
fun IntArray(n: Int, f: (Int) -> Int = null): IntArray
fun intArrayOf(vararg t: Int): IntArray
fun LongArray(n: Int, f: (Int) -> Long = null): LongArray
fun longArrayOf(vararg t: Long): LongArray
fun <T> Array<T>.copyOf(vararg n: Int): Array<T>
fun <T> Array<T>.copyOfRange(a: Int, b: Int): Array<T>
fun <T> listOf(vararg t: T): List<T>
fun <T> listOfNotNull(vararg t: T): List<T>
fun <T> mutableListOf(vararg t: T): List<T>
fun <T> arrayListOf(vararg t: T): List<T>
fun <T> emptyList(vararg t: T): List<T>
fun <T> setOf(vararg t: T): Set<T>
fun <T> mutableSetOf(vararg t: T): Set<T>
fun <T> hashSetOf(vararg t: T): Set<T>
fun <T> linkedSetOf(vararg t: T): Set<T>
fun <T> emptySet(vararg t: T): Set<T>
fun <T> sequenceOf(vararg t: T): Sequence<T>
fun <T> flowOf(vararg t: T): Flow<T>
fun <K, V> mapOf(vararg t: Pair<K, V>): Map<K, V>
fun <K, V> mutableMapOf(vararg t: Pair<K, V>): Map<K, V>
fun <K, V> hashMapOf(vararg t: Pair<K, V>): Map<K, V>
fun <K, V> linkedMapOf(vararg t: Pair<K, V>): Map<K, V>
fun <K, V> emptyMap(vararg t: Pair<K, V>): Map<K, V>
fun <T> buildList(size: Int = 0, f: List<T>.() -> Unit): List<T>
fun <T> buildSet(size: Int = 0, f: Set<T>.() -> Unit): Set<T>
fun <K, V> buildMap(size: Int = 0, f: Map<K, V>.() -> Unit): Map<K, V>
fun <T> generateSequence(seed: T, f: (T) -> T): Sequence<T>

fun <T> Iterable<T>.first(f: (T) -> Any = null): T
fun <T> Iterable<T>.firstOrNull(f: (T) -> Any = null): T
fun <T> Iterable<T>.last(f: (T) -> Any = null): T
fun <T> Iterable<T>.lastOrNull(f: (T) -> Any = null): T
fun <T> Iterable<T>.single(f: (T) -> Any = null): T
fun <T> Iterable<T>.singleOrNull(f: (T) -> Any = null): T
fun <T> Iterable<T>.find(f: (T) -> Any = null): T
fun <T> Iterable<T>.findLast(f: (T) -> Any = null): T
fun <T> Iterable<T>.minBy(f: (T) -> Any = null): T
fun <T> Iterable<T>.maxBy(f: (T) -> Any = null): T
fun <T> Iterable<T>.minByOrNull(f: (T) -> Any = null): T
fun <T> Iterable<T>.maxByOrNull(f: (T) -> Any = null): T
fun <T> Iterable<T>.any(f: (T) -> Boolean = null): Boolean
fun <T> Iterable<T>.all(f: (T) -> Boolean = null): Boolean
fun <T> Iterable<T>.none(f: (T) -> Boolean = null): Boolean
fun <T> Iterable<T>.count(f: (T) -> Boolean = null): Int
fun <T> Iterable<T>.indexOfFirst(f: (T) -> Boolean = null): Int
fun <T> Iterable<T>.indexOfLast(f: (T) -> Boolean = null): Int
fun <T> Iterable<T>.filter(f: (T) -> Any): List<T>
fun <T> Iterable<T>.filterNot(f: (T) -> Any): List<T>
fun <T> Iterable<T>.takeWhile(f: (T) -> Any): List<T>
fun <T> Iterable<T>.dropWhile(f: (T) -> Any): List<T>
fun <T> Iterable<T>.sortedBy(f: (T) -> Any): List<T>
fun <T> Iterable<T>.sortedByDescending(f: (T) -> Any): List<T>
fun <T> Iterable<T>.distinctBy(f: (T) -> Any): List<T>
fun <T> Iterable<T>.onEach(f: (T) -> Any): List<T>
fun <T> Iterable<T>.forEach(f: (T) -> Any)
fun <T> Iterable<T>.sortBy(f: (T) -> Any)
fun <T> Iterable<T>.removeAll(f: (T) -> Any)
fun <T> Iterable<T>.retainAll(f: (T) -> Any)
fun <T> Iterable<T>.toList(vararg o: Any): List<T>
fun <T> Iterable<T>.toMutableList(vararg o: Any): List<T>
fun <T> Iterable<T>.asList(vararg o: Any): List<T>
fun <T> Iterable<T>.asIterable(vararg o: Any): List<T>
fun <T> Iterable<T>.filterNotNull(vararg o: Any): List<T>
fun <T> Iterable<T>.distinct(vararg o: Any): List<T>
fun <T> Iterable<T>.sorted(vararg o: Any): List<T>
fun <T> Iterable<T>.sortedWith(vararg o: Any): List<T>
fun <T> Iterable<T>.reversed(vararg o: Any): List<T>
fun <T> Iterable<T>.asReversed(vararg o: Any): List<T>
fun <T> Iterable<T>.take(vararg o: Any): List<T>
fun <T> Iterable<T>.takeLast(vararg o: Any): List<T>
fun <T> Iterable<T>.drop(vararg o: Any): List<T>
fun <T> Iterable<T>.dropLast(vararg o: Any): List<T>
fun <T> Iterable<T>.plus(vararg o: Any): List<T>
fun <T> Iterable<T>.minus(vararg o: Any): List<T>
fun <T> Iterable<T>.orEmpty(vararg o: Any): List<T>
fun <T> Iterable<T>.toSet(vararg o: Any): Set<T>
fun <T> Iterable<T>.toMutableSet(vararg o: Any): Set<T>
fun <T> Iterable<T>.toSortedSet(vararg o: Any): Set<T>
fun <T> Iterable<T>.getOrNull(i: Int): T
fun <T> Iterable<T>.elementAt(i: Int): T
fun <T, R> Iterable<T>.map(f: (T) -> R): List<R>
fun <T, R> Iterable<T>.mapNotNull(f: (T) -> R): List<R>
fun <T, R> Iterable<T>.mapIndexed(f: (Int, T) -> R): List<R>
fun <T, R> Iterable<T>.flatMap(f: (T) -> Iterable<R>): List<R>
fun <T, R> Iterable<T>.sumOf(f: (T) -> R): R
fun <T, R> Iterable<T>.maxOf(f: (T) -> R): R
fun <T, R> Iterable<T>.minOf(f: (T) -> R): R
fun <T, R> Iterable<T>.firstNotNullOf(f: (T) -> R): R
fun <T, R> Iterable<T>.firstNotNullOfOrNull(f: (T) -> R): R
fun <T, C> Iterable<T>.mapTo(c: C, f: (T) -> Any): C
fun <T, C> Iterable<T>.flatMapTo(c: C, f: (T) -> Any): C
fun <T, C> Iterable<T>.filterTo(c: C, f: (T) -> Any): C
fun <T> Iterable<T>.forEachIndexed(f: (Int, T) -> Unit)
fun <T> Iterable<T>.withIndex(): Iterable<IndexedValue<T>>
fun <T, R> Iterable<T>.fold(r: R, f: (R, T) -> R): R
fun <T> Iterable<T>.reduce(f: (T, T) -> T): T
fun <T, R> Iterable<T>.zip(o: Iterable<R>): List<Pair<T, R>>
fun <T> Iterable<T>.partition(f: (T) -> Boolean): Pair<List<T>, List<T>>
fun <T, K> Iterable<T>.groupBy(f: (T) -> K): Map<K, List<T>>
fun <T, K> Iterable<T>.associateBy(f: (T) -> K): Map<K, T>
fun <T, V> Iterable<T>.associateWith(f: (T) -> V): Map<T, V>
fun <T, K, V> Iterable<T>.associate(f: (T) -> Pair<K, V>): Map<K, V>
fun <T> Iterable<T>.joinToString(separator: Any = null, prefix: Any = null, postfix: Any = null, limit: Int = 0, truncated: Any = null, transform: (T) -> Any = null): String
fun <T> Iterable<T>.asSequence(): Sequence<T>
fun <T> Iterable<T>.toTypedArray(): Array<T>
fun <T> Iterable<*>.filterIsInstance(): List<T>
fun <T> Iterable<Iterable<T>>.flatten(): List<T>
fun <K, V> Iterable<Pair<K, V>>.toMap(): Map<K, V>
fun <T> Set<T>.plus(vararg o: Any): Set<T>
fun <T> Set<T>.minus(vararg o: Any): Set<T>
fun <T> Set<T>.orEmpty(vararg o: Any): Set<T>
val <T> Collection<T>.indices: ClosedRange<Int>
val <T> Collection<T>.lastIndex: Int
fun <T> Sequence<T>.filter(f: (T) -> Any): Sequence<T>
fun <T> Sequence<T>.filterNot(f: (T) -> Any): Sequence<T>
fun <T> Sequence<T>.onEach(f: (T) -> Any): Sequence<T>
fun <T, R> Sequence<T>.map(f: (T) -> R): Sequence<R>
fun <T, R> Sequence<T>.mapNotNull(f: (T) -> R): Sequence<R>
fun <T> Flow<T>.filter(f: (T) -> Any): Flow<T>
fun <T> Flow<T>.filterNot(f: (T) -> Any): Flow<T>
fun <T> Flow<T>.onEach(f: (T) -> Any): Flow<T>
fun <T, R> Flow<T>.map(f: (T) -> R): Flow<R>
fun <T, R> Flow<T>.mapNotNull(f: (T) -> R): Flow<R>
fun <T, R> Sequence<T>.flatMap(f: (T) -> Iterable<R>): Sequence<R>
fun <T> Sequence<*>.filterIsInstance(): Sequence<T>

val <K, V> Map<K, V>.keys: Set<K>
val <K, V> Map<K, V>.entries: Set<Map.Entry<K, V>>
fun <K, V> Map<K, V>.getValue(k: K): V
fun <K, V> Map<K, V>.getOrPut(k: K, f: () -> V): V
fun <K, V> Map<K, V>.getOrElse(k: K, f: () -> V): V
fun <K, V> Map<K, V>.toMap(vararg o: Any): Map<K, V>
fun <K, V> Map<K, V>.toMutableMap(vararg o: Any): Map<K, V>
fun <K, V> Map<K, V>.plus(vararg o: Any): Map<K, V>
fun <K, V> Map<K, V>.minus(vararg o: Any): Map<K, V>
fun <K, V> Map<K, V>.orEmpty(vararg o: Any): Map<K, V>
fun <K, V> Map<K, V>.forEach(f: (Map.Entry<K, V>) -> Any)
fun <K, V> Map<K, V>.any(f: (Map.Entry<K, V>) -> Any)
fun <K, V> Map<K, V>.all(f: (Map.Entry<K, V>) -> Any)
fun <K, V> Map<K, V>.filter(f: (Map.Entry<K, V>) -> Boolean): Map<K, V>
fun <K, V> Map<K, V>.filterKeys(f: (K) -> Boolean): Map<K, V>
fun <K, V> Map<K, V>.filterValues(f: (V) -> Boolean): Map<K, V>
fun <K, V, R> Map<K, V>.map(f: (Map.Entry<K, V>) -> R): List<R>
fun <K, V, R> Map<K, V>.mapNotNull(f: (Map.Entry<K, V>) -> R): List<R>
fun <K, V, R> Map<K, V>.mapValues(f: (Map.Entry<K, V>) -> R): Map<K, R>
fun <K, V, R> Map<K, V>.mapKeys(f: (Map.Entry<K, V>) -> R): Map<R, V>

fun <R> runBlocking(context: Any = null, f: () -> R): R
fun <R> withContext(context: Any, f: () -> R): R
fun <R> withTimeout(time: Any, f: () -> R): R
fun <R> coroutineScope(f: () -> R): R
fun <R> async(context: Any = null, f: () -> R): Deferred<R>
override fun <T> Deferred<T>.await(): T
fun <T> Flow<T>.collect(f: (T) -> Unit = null)
fun <T> Flow<T>.first(f: (T) -> Boolean = null): T
fun <T> Flow<T>.toList(): List<T>
val <T> StateFlow<T>.value: T
fun <T> MutableStateFlow<T>.update(f: (T) -> T)

// Android's state holders, which carry a project's own types.
interface State<T>
val <T> State<T>.value: T
override fun <T> State<T>.getValue(owner: Any, property: Any): T
fun <T> mutableStateOf(t: T): State<T>
fun <T> remember(vararg keys: Any, f: () -> T): T
fun <T> Flow<T>.collectAsState(vararg o: Any): State<T>
fun <T> Flow<T>.collectAsStateWithLifecycle(vararg o: Any): State<T>
