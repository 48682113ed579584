// What .NET's library does to types. A member that is not listed is still the library's, but the supertypes that a
// type has among these are all listed. Namespaces are left out, and `Array<T>` stands for `T[]`.
class Object {
  public bool Equals(object o); public int GetHashCode(); public string ToString(); public Type GetType(); public object MemberwiseClone();
  public static bool Equals(object a, object b); public static bool ReferenceEquals(object a, object b);
}
interface IDisposable { void Dispose(); }
interface IAsyncDisposable { ValueTask DisposeAsync(); }
interface IComparable { int CompareTo(object o); }
interface IComparable<T> { int CompareTo(T o); }
interface IEquatable<T> { bool Equals(T o); }
interface IFormattable { string ToString(params object[] o); }
interface IConvertible {}
interface Scalar : IComparable, IFormattable, IConvertible {}
interface Number<T> : Scalar, IComparable<T>, IEquatable<T> { static T MinValue, MaxValue; static T Parse(params object[] o); }
interface Real<T> : Number<T> { static T NaN, Epsilon, PositiveInfinity, NegativeInfinity; }
struct Boolean : Number<bool> {} struct Char : Number<char> {} struct SByte : Number<sbyte> {} struct Byte : Number<byte> {}
struct Int16 : Number<short> {} struct UInt16 : Number<ushort> {} struct Int32 : Number<int> {} struct UInt32 : Number<uint> {}
struct Int64 : Number<long> {} struct UInt64 : Number<ulong> {} struct Single : Real<float> {} struct Double : Real<double> {}
struct Decimal : Number<decimal> {} struct Guid : Number<Guid> { public static Guid Empty; public static Guid NewGuid(); }
struct DateTime : Number<DateTime> { public static DateTime Now, UtcNow, Today; }
struct DateTimeOffset : Number<DateTimeOffset> { public static DateTimeOffset Now, UtcNow; public static implicit operator DateTimeOffset(DateTime d); }
struct TimeSpan : Number<TimeSpan> {
  public static TimeSpan Zero; public static TimeSpan FromMilliseconds(double n); public static TimeSpan FromSeconds(double n);
  public static TimeSpan FromMinutes(double n); public static TimeSpan FromHours(double n); public static TimeSpan FromDays(double n);
}
struct CancellationToken { public static CancellationToken None; }
class CancellationTokenSource : IDisposable { public CancellationToken Token; }
class Enum : Scalar { public bool HasFlag(Enum e); public static T Parse<T>(params object[] o); public static T[] GetValues<T>(); }
struct Nullable<T> { public T Value; public bool HasValue; public T GetValueOrDefault(params T[] o); }
class String : IEnumerable<char>, IComparable, IComparable<string>, IEquatable<string>, IConvertible {
  public static string Empty; public int Length; public char this[int i] { get; }
  public static string Format(params object[] o); public static string Join(params object[] o); public static string Concat(params object[] o);
  public static bool IsNullOrEmpty(string s); public static bool IsNullOrWhiteSpace(string s); public bool Equals(params object[] o);
  public string Substring(params int[] i); public string Trim(params char[] c); public string TrimStart(params char[] c); public string TrimEnd(params char[] c);
  public string ToLower(params object[] o); public string ToUpper(params object[] o); public string ToLowerInvariant(); public string ToUpperInvariant();
  public string Replace(params object[] o); public string Remove(params int[] i); public string Insert(int i, string s); public string[] Split(params object[] o);
  public string PadLeft(params object[] o); public string PadRight(params object[] o); public char[] ToCharArray(params int[] i);
  public int IndexOf(params object[] o); public int LastIndexOf(params object[] o); public bool Contains(object o);
  public bool StartsWith(string s, params object[] o); public bool EndsWith(string s, params object[] o);
}
class StringBuilder { public int Length; public StringBuilder Append(params object[] o); public StringBuilder AppendLine(params object[] o); public StringBuilder AppendFormat(params object[] o); }
class Convert { public static string ToString(params object[] o); public static int ToInt32(params object[] o); public static long ToInt64(params object[] o); public static double ToDouble(params object[] o); public static bool ToBoolean(params object[] o); }
class Math { public static T Min<T>(T a, T b); public static T Max<T>(T a, T b); public static T Abs<T>(T a); }
class MemberInfo { public string Name; public Type DeclaringType; public bool IsDefined(Type t, bool b); }
class Type : MemberInfo {
  public string FullName; public Type BaseType; public Type[] GetInterfaces(); public Type[] GetGenericArguments(); public Type GetGenericTypeDefinition();
  public Type MakeGenericType(params Type[] t); public bool IsAssignableFrom(Type t); public bool IsSubclassOf(Type t);
  public MethodInfo GetMethod(params object[] o); public MethodInfo[] GetMethods(params object[] o); public PropertyInfo GetProperty(params object[] o);
  public PropertyInfo[] GetProperties(params object[] o); public FieldInfo GetField(params object[] o); public FieldInfo[] GetFields(params object[] o);
}
class TypeInfo : Type {} class MethodBase : MemberInfo {} class MethodInfo : MethodBase { public Type ReturnType; } class ConstructorInfo : MethodBase {}
class PropertyInfo : MemberInfo { public Type PropertyType; } class FieldInfo : MemberInfo { public Type FieldType; }
class Stream : IDisposable, IAsyncDisposable {} class MemoryStream : Stream { public byte[] ToArray(); } class FileStream : Stream {}
class TextReader : IDisposable { public string ReadLine(); public string ReadToEnd(); } class StringReader : TextReader {} class StreamReader : TextReader {}
class TextWriter : IDisposable, IAsyncDisposable {} class StringWriter : TextWriter {} class StreamWriter : TextWriter {}
class Encoding { public static Encoding UTF8, ASCII, Unicode; public byte[] GetBytes(params object[] o); public string GetString(params object[] o); }
class Exception { public string Message; public Exception InnerException; }
class Attribute {}
class Lazy<T> { public T Value; }
class WeakReference<T> { public bool TryGetTarget(out T t); }
class ThreadLocal<T> : IDisposable { public T Value; }
class AsyncLocal<T> { public T Value; }
class Activator { public static T CreateInstance<T>(); public static object CreateInstance(Type t, params object[] o); }
class Interlocked { public static T Exchange<T>(ref T a, T b); public static T CompareExchange<T>(ref T a, T b, T c); }
class Volatile { public static T Read<T>(ref T a); }
class Tuple<A, B> { public A Item1; public B Item2; }
class Tuple<A, B, C> { public A Item1; public B Item2; public C Item3; }
class Tuple { public static Tuple<A, B> Create<A, B>(A a, B b); public static Tuple<A, B, C> Create<A, B, C>(A a, B b, C c); }

delegate void Action(); delegate void Action<A>(A a); delegate void Action<A, B>(A a, B b); delegate void Action<A, B, C>(A a, B b, C c);
delegate void Action<A, B, C, D>(A a, B b, C c, D d); delegate void Action<A, B, C, D, E>(A a, B b, C c, D d, E e);
delegate R Func<R>(); delegate R Func<A, R>(A a); delegate R Func<A, B, R>(A a, B b); delegate R Func<A, B, C, R>(A a, B b, C c);
delegate R Func<A, B, C, D, R>(A a, B b, C c, D d); delegate R Func<A, B, C, D, E, R>(A a, B b, C c, D d, E e);
delegate bool Predicate<T>(T t); delegate int Comparison<T>(T a, T b); delegate R Converter<T, R>(T t);
delegate void EventHandler(object o, EventArgs e); delegate void EventHandler<T>(object o, T e);
class Expression<T> {}

struct Awaiter<T> { public T GetResult(); }
class Task : IDisposable {
  public static Task CompletedTask; public Awaiter<void> GetAwaiter(); public Task ConfigureAwait(object o); public void Wait(params object[] o);
  public static Task<T> FromResult<T>(T t); public static Task Delay(params object[] o);
  public static Task Run(Action f, params object[] o); public static Task Run(Func<Task> f, params object[] o);
  public static Task<T> Run<T>(Func<T> f, params object[] o); public static Task<T> Run<T>(Func<Task<T>> f, params object[] o);
  public static Task<T[]> WhenAll<T>(IEnumerable<Task<T>> tasks);
}
class Task<T> : Task { public T Result; public Awaiter<T> GetAwaiter(); public Task<T> ConfigureAwait(object o); public Task<T> WaitAsync(params object[] o); }
struct ValueTask { public Awaiter<void> GetAwaiter(); public ValueTask ConfigureAwait(bool b); public Task AsTask(); }
struct ValueTask<T> { public T Result; public Awaiter<T> GetAwaiter(); public ValueTask<T> ConfigureAwait(bool b); public Task<T> AsTask(); }
class TaskCompletionSource<T> { public Task<T> Task; }
interface IAsyncEnumerable<T> { IEnumerator<T> GetAsyncEnumerator(params object[] o); IAsyncEnumerable<T> ConfigureAwait(bool b); IAsyncEnumerable<T> WithCancellation(object o); }

interface IEnumerator { object Current { get; } bool MoveNext(); void Reset(); }
interface IEnumerator<T> : IEnumerator, IDisposable { T Current { get; } }
interface IEnumerable { IEnumerator GetEnumerator(); }
interface IEnumerable<T> : IEnumerable { IEnumerator<T> GetEnumerator(); }
interface ICollection : IEnumerable { int Count { get; } }
interface IList : ICollection {}
interface IDictionary : ICollection {}
interface IComparer<T> { int Compare(T a, T b); }
interface IEqualityComparer<T> { bool Equals(T a, T b); int GetHashCode(T t); }
interface IReadOnlyCollection<T> : IEnumerable<T> { int Count { get; } }
interface IReadOnlyList<T> : IReadOnlyCollection<T> { T this[int i] { get; } }
interface ICollection<T> : IEnumerable<T> { int Count { get; } void Add(T t); void Clear(); bool Contains(T t); bool Remove(T t); void CopyTo(T[] a, int i); }
interface IList<T> : ICollection<T> { T this[int i] { get; } int IndexOf(T t); void Insert(int i, T t); void RemoveAt(int i); }
interface ISet<T> : ICollection<T> {}
class Array : IList { public int Length; public static T[] Empty<T>(); public static T Find<T>(T[] a, Predicate<T> p); public static R[] ConvertAll<T, R>(T[] a, Func<T, R> f); }
class Array<T> : Array, IList<T>, IReadOnlyList<T> { public T this[params int[] i] { get; } }
class List<T> : IList<T>, IReadOnlyList<T>, IList {
  public T this[int i] { get; } public void AddRange(IEnumerable<T> items); public T[] ToArray(); public void ForEach(Action<T> f); public void Sort(Comparison<T> f);
  public T Find(Predicate<T> p); public List<T> FindAll(Predicate<T> p); public int FindIndex(Predicate<T> p); public bool Exists(Predicate<T> p);
  public int RemoveAll(Predicate<T> p); public List<R> ConvertAll<R>(Func<T, R> f); public List<T> GetRange(int i, int n); public ReadOnlyCollection<T> AsReadOnly();
}
class Collection<T> : IList<T>, IReadOnlyList<T>, IList { public IList<T> Items; public T this[int i] { get; } }
class ReadOnlyCollection<T> : Collection<T> {} class ObservableCollection<T> : Collection<T> {} class KeyedCollection<K, T> : Collection<T> { public T this[K k] { get; } }
class HashSet<T> : ISet<T>, IReadOnlyCollection<T> {} class SortedSet<T> : ISet<T>, IReadOnlyCollection<T> { public T Min, Max; }
class Stack<T> : IReadOnlyCollection<T>, ICollection { public void Push(T t); public T Pop(); public T Peek(); public bool TryPop(out T t); public bool TryPeek(out T t); }
class Queue<T> : IReadOnlyCollection<T>, ICollection { public void Enqueue(T t); public T Dequeue(); public T Peek(); public bool TryDequeue(out T t); public bool TryPeek(out T t); }
class ConcurrentQueue<T> : Queue<T> {} class ConcurrentStack<T> : Stack<T> {} class ConcurrentBag<T> : IReadOnlyCollection<T> { public bool TryTake(out T t); }
class LinkedListNode<T> { public T Value; public LinkedListNode<T> Next, Previous; }
class LinkedList<T> : ICollection<T>, IReadOnlyCollection<T> { public LinkedListNode<T> First, Last; }
struct ImmutableArray<T> : IList<T>, IReadOnlyList<T> { public static ImmutableArray<T> Empty; public int Length; public T this[int i] { get; } public ImmutableArray<T> Add(T t); }
class ImmutableList<T> : IList<T>, IReadOnlyList<T> { public static ImmutableList<T> Empty; public T this[int i] { get; } public ImmutableList<T> Add(T t); }
struct Span<T> : IEnumerable<T> { public int Length; public T this[int i] { get; } public Span<T> Slice(params int[] i); public static implicit operator Span<T>(T[] a); }
struct ReadOnlySpan<T> : IEnumerable<T> {
  public int Length; public T this[int i] { get; } public ReadOnlySpan<T> Slice(params int[] i); public static implicit operator ReadOnlySpan<T>(T[] a);
  public static implicit operator ReadOnlySpan<T>(Span<T> s); public static implicit operator ReadOnlySpan<char>(string s);
}
struct KeyValuePair<K, V> { public KeyValuePair(K key, V value); public K Key; public V Value; }
interface IReadOnlyDictionary<K, V> : IReadOnlyCollection<KeyValuePair<K, V>> {
  V this[K k] { get; } IEnumerable<K> Keys { get; } IEnumerable<V> Values { get; } bool ContainsKey(K k); bool TryGetValue(K k, out V v);
}
interface IDictionary<K, V> : ICollection<KeyValuePair<K, V>> {
  V this[K k] { get; } ICollection<K> Keys { get; } ICollection<V> Values { get; } bool ContainsKey(K k); bool TryGetValue(K k, out V v); void Add(K k, V v); bool Remove(K k);
}
class Dictionary<K, V> : IDictionary<K, V>, IReadOnlyDictionary<K, V>, IDictionary { public V this[K k] { get; } public bool TryGetValue(K k, out V v); public bool Remove(K k, out V v); }
class SortedDictionary<K, V> : Dictionary<K, V> {} class SortedList<K, V> : Dictionary<K, V> {} class ReadOnlyDictionary<K, V> : Dictionary<K, V> {}
class ImmutableDictionary<K, V> : Dictionary<K, V> {} class FrozenDictionary<K, V> : Dictionary<K, V> {}
class ConcurrentDictionary<K, V> : Dictionary<K, V> { public V GetOrAdd(K k, Func<K, V> f, params object[] o); public V GetOrAdd(K k, V v); public V AddOrUpdate(K k, object o, Func<K, V, V> f); public bool TryRemove(K k, out V v); }

interface IQueryable<T> : IEnumerable<T> {}
interface IOrderedEnumerable<T> : IEnumerable<T> {}
interface IGrouping<K, T> : IEnumerable<T> { K Key { get; } }
interface ILookup<K, T> : IEnumerable<IGrouping<K, T>> { IEnumerable<T> this[K k] { get; } }
class Enumerable {
  public static IEnumerable<T> Empty<T>(); public static IEnumerable<int> Range(int a, int n); public static IEnumerable<T> Repeat<T>(T t, int n);
  public static IEnumerable<T> Cast<T>(this IEnumerable s); public static IEnumerable<T> OfType<T>(this IEnumerable s);
  public static IEnumerable<R> Select<T, R>(this IEnumerable<T> s, Func<T, R> f); public static IEnumerable<R> Select<T, R>(this IEnumerable<T> s, Func<T, int, R> f);
  public static IEnumerable<R> SelectMany<T, R>(this IEnumerable<T> s, Func<T, IEnumerable<R>> f);
  public static IEnumerable<R> SelectMany<T, C, R>(this IEnumerable<T> s, Func<T, IEnumerable<C>> f, Func<T, C, R> g);
  public static IEnumerable<IGrouping<K, T>> GroupBy<T, K>(this IEnumerable<T> s, Func<T, K> f, params IEqualityComparer<K>[] o);
  public static IEnumerable<IGrouping<K, V>> GroupBy<T, K, V>(this IEnumerable<T> s, Func<T, K> f, Func<T, V> g);
  public static ILookup<K, T> ToLookup<T, K>(this IEnumerable<T> s, Func<T, K> f, params IEqualityComparer<K>[] o);
  public static Dictionary<K, T> ToDictionary<T, K>(this IEnumerable<T> s, Func<T, K> f, params IEqualityComparer<K>[] o);
  public static Dictionary<K, V> ToDictionary<T, K, V>(this IEnumerable<T> s, Func<T, K> f, Func<T, V> g, params object[] o);
  public static IEnumerable<(T, U)> Zip<T, U>(this IEnumerable<T> s, IEnumerable<U> u); public static IEnumerable<R> Zip<T, U, R>(this IEnumerable<T> s, IEnumerable<U> u, Func<T, U, R> f);
  public static IEnumerable<R> Join<T, U, K, R>(this IEnumerable<T> s, IEnumerable<U> u, Func<T, K> f, Func<U, K> g, Func<T, U, R> h);
  public static T Aggregate<T>(this IEnumerable<T> s, Func<T, T, T> f); public static A Aggregate<T, A>(this IEnumerable<T> s, A a, Func<A, T, A> f);
  public static R Max<T, R>(this IEnumerable<T> s, Func<T, R> f); public static R Min<T, R>(this IEnumerable<T> s, Func<T, R> f); public static R Sum<T, R>(this IEnumerable<T> s, Func<T, R> f);
  public static V GetValueOrDefault<K, V>(this IReadOnlyDictionary<K, V> d, K k, params V[] v);
  public static T GetService<T>(this IServiceProvider p); public static T GetRequiredService<T>(this IServiceProvider p); public static IEnumerable<T> GetServices<T>(this IServiceProvider p);
  public static ReadOnlySpan<char> AsSpan(this string s, params int[] i); public static Span<T> AsSpan<T>(this T[] a, params int[] i);
  extension<T>(IEnumerable<T> s) {
    public IEnumerable<T> Where(Func<T, bool> p); public IEnumerable<T> Where(Func<T, int, bool> p); public IEnumerable<T> TakeWhile(Func<T, bool> p); public IEnumerable<T> SkipWhile(Func<T, bool> p);
    public IOrderedEnumerable<T> OrderBy(Func<T, object> f, params object[] o); public IOrderedEnumerable<T> OrderByDescending(Func<T, object> f, params object[] o);
    public IOrderedEnumerable<T> ThenBy(Func<T, object> f, params object[] o); public IOrderedEnumerable<T> ThenByDescending(Func<T, object> f, params object[] o);
    public IEnumerable<T> DistinctBy(Func<T, object> f); public T MinBy(Func<T, object> f); public T MaxBy(Func<T, object> f); public T Min(); public T Max();
    public IEnumerable<T> Skip(int n); public IEnumerable<T> Take(int n); public IEnumerable<T> Reverse(); public IEnumerable<T> Distinct(params object[] o);
    public IEnumerable<T> Concat(object o); public IEnumerable<T> Union(params object[] o); public IEnumerable<T> Except(params object[] o); public IEnumerable<T> Intersect(params object[] o);
    public IEnumerable<T> Append(T t); public IEnumerable<T> Prepend(T t); public IEnumerable<T> DefaultIfEmpty(params T[] t); public IEnumerable<T> AsEnumerable(); public IQueryable<T> AsQueryable();
    public T First(Func<T, bool> p = null); public T FirstOrDefault(Func<T, bool> p = null); public T Last(Func<T, bool> p = null); public T LastOrDefault(Func<T, bool> p = null);
    public T Single(Func<T, bool> p = null); public T SingleOrDefault(Func<T, bool> p = null); public T ElementAt(int i); public T ElementAtOrDefault(int i);
    public bool Any(Func<T, bool> p = null); public bool All(Func<T, bool> p); public int Count(Func<T, bool> p = null); public bool Contains(params object[] o); public bool SequenceEqual(params object[] o);
    public List<T> ToList(); public T[] ToArray(); public HashSet<T> ToHashSet(params object[] o); public ImmutableArray<T> ToImmutableArray(); public ImmutableList<T> ToImmutableList();
  }
  extension<T>(IQueryable<T> s) {
    public IQueryable<T> Where(Func<T, bool> p); public IQueryable<T> Skip(int n); public IQueryable<T> Take(int n);
    public IQueryable<T> AsNoTracking(); public IQueryable<T> Include(Func<T, object> f); public Task<List<T>> ToListAsync(params object[] o);
    public Task<T> FirstOrDefaultAsync(Func<T, bool> p = null, params object[] o); public Task<T> SingleOrDefaultAsync(Func<T, bool> p = null, params object[] o);
    public IQueryable<T> OrderBy(Func<T, object> f); public IQueryable<T> OrderByDescending(Func<T, object> f);
  }
}

// The commonest packages whose types carry a project's own.
interface IOptions<T> { T Value { get; } }
class DbSet<T> : IQueryable<T> {}
interface IDbContextFactory<T> { T CreateDbContext(); Task<T> CreateDbContextAsync(params object[] o); }
class Mock { public static T Of<T>(params object[] o); }
class Mock<T> : Mock { public T Object; public ISetup<T> Setup(Func<T, object> f); public ISetup<T> SetupGet(Func<T, object> f); public void Verify(Func<T, object> f, params object[] o); }
