// What C++'s standard library does to types. A member that is not listed is still the library's.
namespace std {
typedef unsigned long size_t;
typedef long ptrdiff_t;
typedef long int64_t;
typedef unsigned long uint64_t;
typedef int int32_t;
typedef unsigned uint32_t;
typedef unsigned char uint8_t;

template <class T> T move(T &&);
template <class T> T forward(T &&);
template <class T> T min(T, T);
template <class T> T max(T, T);
template <class T> T clamp(T, T, T);
template <class T> T ref(T &);
template <class T> const T cref(T &);
template <class T> const T as_const(T &);
template <class T> T *addressof(T &);
template <class T, class U> T exchange(T &, U &&);
template <class T> T declval();
template <class T> T any_cast(...);
template <class T> T get(...);
template <class T> T *get_if(...);
template <class I> I next(I, ...);
template <class I> I prev(I, ...);
template <class I> I find(I, ...);
template <class I> I find_if(I, ...);
template <class I> I lower_bound(I, ...);
template <class I> I upper_bound(I, ...);
template <class I> I min_element(I, ...);
template <class I> I max_element(I, ...);

template <class T> struct initializer_list { const T *begin() const; const T *end() const; size_t size() const; };
template <class A, class B> struct pair { A first; B second; pair(); pair(A, B); };
template <class A, class B> pair<A, B> make_pair(A, B);
template <class... T> struct tuple {};
template <class F> using function = F;
template <class T> struct reference_wrapper { T &get() const; operator T &() const; };

template <class T> struct __pointer {
  T *get() const; T *operator->() const; T &operator*() const; T &operator[](size_t) const;
  void reset(...); void swap(...); explicit operator bool() const;
};
template <class T, class D = void> struct unique_ptr : __pointer<T> {
  unique_ptr(nullptr_t); template <class U> unique_ptr(unique_ptr<U> &&); T *release();
};
template <class T> struct shared_ptr : __pointer<T> {
  shared_ptr(nullptr_t); template <class U> shared_ptr(const shared_ptr<U> &); template <class U> shared_ptr(unique_ptr<U> &&);
};
template <class T> struct weak_ptr { template <class U> weak_ptr(const shared_ptr<U> &); shared_ptr<T> lock() const; };
template <class T> struct enable_shared_from_this { shared_ptr<T> shared_from_this(); weak_ptr<T> weak_from_this(); };
template <class T> unique_ptr<T> make_unique(...);
template <class T> shared_ptr<T> make_shared(...);
template <class T> shared_ptr<T> static_pointer_cast(...);
template <class T> shared_ptr<T> dynamic_pointer_cast(...);
template <class T> shared_ptr<T> const_pointer_cast(...);

template <class T> struct optional {
  optional(T); T *operator->(); T &operator*(); T &value(); T value_or(...) const; T &emplace(...); bool has_value() const;
};
template <class T> optional<T> make_optional(T);
template <class T, class E> struct expected { expected(T); T *operator->(); T &operator*(); T &value(); E &error(); };
template <class T> struct atomic {
  T load(...) const; void store(...); T exchange(...); T fetch_add(...); T fetch_sub(...); operator T() const;
  T operator->() const;
};
template <class T> struct future { T get(); void wait(); };
template <class T> struct shared_future { T get(); void wait(); };
template <class T> struct promise { future<T> get_future(); };

template <class T> struct __iterator {
  T *operator->() const; T &operator*() const; T &operator[](long) const;
};
template <class T> struct __reverse_iterator { T *operator->() const; T &operator*() const; __iterator<T> base() const; };
template <class T> struct __container {
  typedef T value_type; typedef T &reference; typedef const T &const_reference; typedef size_t size_type;
  typedef __iterator<T> iterator; typedef __iterator<const T> const_iterator;
  typedef __reverse_iterator<T> reverse_iterator; typedef __reverse_iterator<const T> const_reverse_iterator;
  iterator begin(); const_iterator begin() const; iterator end(); const_iterator end() const;
  reverse_iterator rbegin(); const_reverse_iterator rbegin() const; reverse_iterator rend(); const_reverse_iterator rend() const;
  const_iterator cbegin() const; const_iterator cend() const; const_reverse_iterator crbegin() const; const_reverse_iterator crend() const;
  iterator erase(...); size_t size() const; size_t capacity() const; bool empty() const; void clear(); void swap(...);
  void reserve(size_t); void resize(...);
};
template <class T> struct __sequence : __container<T> {
  T &operator[](size_t); const T &operator[](size_t) const; T &at(size_t); const T &at(size_t) const;
  T &front(); const T &front() const; T &back(); const T &back() const; T *data(); const T *data() const;
  T &emplace_back(...); T &emplace_front(...); __iterator<T> insert(...); __iterator<T> emplace(...);
  void push_back(T); void push_front(T); void pop_back(); void pop_front(); void assign(...);
};
template <class T, class A = void> struct vector : __sequence<T> {};
template <class T, class A = void> struct deque : __sequence<T> {};
template <class T, class A = void> struct list : __sequence<T> {};
template <class T, class A = void> struct forward_list : __sequence<T> {};
template <class T, size_t N> struct array : __sequence<T> {};
template <class T> struct span : __sequence<T> { span(__sequence<T> &); span subspan(...) const; };
template <class T, class C = void> struct queue { T &front(); T &back(); void push(T); void pop(); size_t size() const; bool empty() const; };
template <class T, class C = void> struct stack { T &top(); void push(T); void pop(); size_t size() const; bool empty() const; };
template <class T, class C = void, class L = void> struct priority_queue : stack<T> {};

template <class T> struct __associative : __container<T> {
  __iterator<T> find(...); __iterator<const T> find(...) const;
  __iterator<T> lower_bound(...); __iterator<const T> lower_bound(...) const;
  __iterator<T> upper_bound(...); __iterator<const T> upper_bound(...) const;
  pair<__iterator<T>, __iterator<T>> equal_range(...); pair<__iterator<T>, bool> insert(...);
  pair<__iterator<T>, bool> emplace(...); pair<__iterator<T>, bool> try_emplace(...);
  pair<__iterator<T>, bool> insert_or_assign(...); size_t count(...) const; bool contains(...) const;
};
template <class K, class V> struct __map : __associative<pair<const K, V>> {
  typedef K key_type; typedef V mapped_type; V &operator[](K); V &at(K); const V &at(K) const;
};
template <class K, class V, class C = void> struct map : __map<K, V> {};
template <class K, class V, class C = void> struct multimap : __map<K, V> {};
template <class K, class V, class H = void, class E = void> struct unordered_map : __map<K, V> {};
template <class K, class V, class H = void, class E = void> struct unordered_multimap : __map<K, V> {};
template <class T, class C = void> struct set : __associative<const T> {};
template <class T, class C = void> struct multiset : __associative<const T> {};
template <class T, class H = void, class E = void> struct unordered_set : __associative<const T> {};

struct __text : __sequence<char> {
  static const size_t npos; size_t length() const; size_t find(...) const; size_t rfind(...) const; int compare(...) const;
  size_t find_first_of(...) const; size_t find_last_of(...) const; size_t find_first_not_of(...) const;
  bool starts_with(...) const; bool ends_with(...) const;
};
struct string_view;
struct string : __text {
  string(); string(const char *); const char *c_str() const; string substr(...) const;
  string &append(...); string &assign(...); string &replace(...); string operator+(...) const; operator string_view() const;
};
struct string_view : __text { string_view(const char *); string_view substr(...) const; void remove_prefix(size_t); };
string to_string(...);
int stoi(...); long stol(...); long stoll(...); unsigned long stoul(...); unsigned long stoull(...); double stod(...);
size_t strlen(const char *);
char *strerror(int);

struct ios_base { bool good() const; bool eof() const; bool fail() const; };
struct istream : ios_base { istream &read(...); };
struct ostream : ios_base { ostream &operator<<(...); ostream &write(...); ostream &flush(); };
struct iostream : istream, ostream {};
struct ostringstream : ostream { string str() const; };
struct istringstream : istream { string str() const; };
struct stringstream : iostream { string str() const; };
struct ifstream : istream { void open(...); void close(); };
struct ofstream : ostream { void open(...); void close(); };
struct fstream : iostream { void open(...); void close(); };
extern ostream cout, cerr, clog;
struct mutex { void lock(); void unlock(); bool try_lock(); };
struct thread { void join(); void detach(); };
struct exception { virtual const char *what() const; };
}
