// What Go's built-in types and standard packages do to types. A member that is not listed is still the library's.
package builtin

type _map[K, V any] struct{}

func (m _map[K, V]) _key() K
func (m _map[K, V]) _value() V

type _channel[T any] struct{}

func (c _channel[T]) _key() T

type any interface{}
type error interface{ Error() string }
type byte = uint8
type rune = int32

func min[T any](first T, rest ...T) T
func max[T any](first T, rest ...T) T

package iter

type Seq[V any] struct{}

func (s Seq[V]) _key() V

type Seq2[K, V any] _map[K, V]

package slices

func Clone[S any](s S) S
func Compact[S any](s S) S
func Delete[S any](s S, i, j int) S
func DeleteFunc[S any](s S, f any) S
func Insert[S any](s S, i int, more ...any) S
func Concat[S any](s ...S) S

package maps

func Clone[M any](m M) M

package atomic

type Pointer[T any] struct{}

func (p *Pointer[T]) Load() *T
func (p *Pointer[T]) Swap(next *T) *T

package io

type Reader interface{ Read(p []byte) (int, error) }
type Writer interface{ Write(p []byte) (int, error) }
type Closer interface{ Close() error }
type ReadCloser interface {
	Reader
	Closer
}
type WriteCloser interface {
	Writer
	Closer
}

package fmt

type Stringer interface{ String() string }
