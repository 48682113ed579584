# What Ruby's core classes do to types. A method that is not listed is still the library's.
class Object
  def dup = self
  def clone = self
  def freeze = self
  def itself = self
  def tap = self
  def to_s = ""
  def inspect = ""
  def format(*) = ""
  def sprintf(*) = ""
  def raise(*) = nil
  def fail(*) = nil
  def abort(*) = nil
  def exit(*) = nil
  def throw(*) = nil
  def puts(*) = nil
  def warn(*) = nil
  def Array(value) = []
  def String(value) = ""

  attr_reader :==, :!=, :===, :=~, :<=>, :__dir__, :__id__, :__method__, :__send__, :at_exit, :autoload, :binding,
    :block_given?, :caller, :caller_locations, :catch, :define_singleton_method, :display, :enum_for, :eql?, :equal?,
    :eval, :exec, :exit!, :extend, :fork, :frozen?, :gets, :hash, :initialize_copy, :initialize_dup, :instance_eval,
    :instance_exec, :instance_of?, :instance_variable_defined?, :instance_variable_get, :instance_variable_set,
    :instance_variables, :is_a?, :kind_of?, :lambda, :load, :loop, :method, :method_missing, :methods, :nil?,
    :object_id, :open, :p, :pp, :print, :printf, :proc, :public_send, :rand, :require, :require_relative, :respond_to?,
    :respond_to_missing?, :send, :singleton_class, :sleep, :spawn, :system, :then, :to_enum, :trap, :Float, :Integer
end

class Module
  def name = ""

  attr_reader :alias_method, :allocate, :ancestors, :attr_accessor, :attr_reader, :attr_writer, :class_eval,
    :class_exec, :class_variable_get, :class_variable_set, :const_defined?, :const_get, :const_missing, :const_set,
    :constants, :define_method, :extended, :include, :include?, :included, :inherited, :instance_method,
    :instance_methods, :method_added, :method_defined?, :module_eval, :module_function, :prepend, :prepended, :private,
    :private_constant, :protected, :public, :remove_const, :remove_method, :subclasses, :superclass, :undef_method
end

class Array
  def <<(item) = self
  def join(*) = ""
end

class Hash; end
class String; end
class Symbol; end
# It also stands for the other literals, which hold no object of the project's.
class Numeric; end

# The names that core objects and the standard library answer to. One of these, sent to an object of no known class, is
# never guessed to be the project's.
module Core
  attr_reader :abs, :accept, :add, :alive?, :all?, :any?, :append, :arity, :ascii_only?, :assoc, :at, :b, :backtrace,
    :basename, :begin, :between?, :bind, :binmode, :body, :broadcast, :bytes, :bytesize, :byteslice, :call, :cancel,
    :capitalize, :captures, :casecmp, :cause, :ceil, :center, :chars, :children, :chomp, :chop, :chr, :chunk, :clamp,
    :clear, :close, :closed?, :code, :collect, :compact, :compact!, :concat, :connect, :count, :cover?, :create,
    :current, :cycle, :data, :date, :day, :debug, :decode, :default, :default=, :delete, :delete_at, :delete_if,
    :delete_prefix, :delete_suffix, :detect, :difference, :dig, :digest, :directory?, :dirname, :div, :downcase, :downto,
    :drop, :dump, :each, :each_byte, :each_char, :each_cons, :each_index, :each_key, :each_line, :each_pair, :each_slice,
    :each_value, :each_with_index, :each_with_object, :empty?, :encode, :encoding, :end, :end_with?, :entries, :eof?,
    :error, :escape, :even?, :except, :exception, :execute, :exist?, :exitstatus, :extname, :fatal, :fetch, :file?,
    :fileno, :fill, :filter, :filter_map, :find, :find_all, :find_index, :finish, :first, :flat_map, :flatten, :floor,
    :flush, :force_encoding, :formatter, :formatter=, :fragment, :full_message, :generate, :get, :getc, :glob, :grep,
    :group_by, :gsub, :gsub!, :has_key?, :has_value?, :header, :headers, :hexdigest, :host, :host=, :hour, :id, :index,
    :info, :inject, :insert, :intersection, :invert, :iso8601, :keep_if, :key, :key?, :keys, :kill, :label, :last, :lazy,
    :length, :level, :level=, :line, :lineno, :lines, :ljust, :lock, :locked?, :log, :lstrip, :map, :map!, :match,
    :match?, :max, :max_by, :member?, :members, :merge, :merge!, :message, :min, :min_by, :mkdir, :month, :mtime,
    :name=, :names, :negative?, :new, :next, :none?, :now, :odd?, :offset, :on, :one?, :options, :ord, :owner, :pack,
    :parameters, :parent, :parse, :parse!, :partition, :pass, :password, :path, :path=, :peek, :pid, :pop, :port, :port=,
    :pos, :positive?, :post, :product, :push, :put, :query, :read, :read_nonblock, :readline, :readlines, :readpartial,
    :receiver, :reduce, :reject, :reject!, :rename, :reopen, :replace, :request, :reset, :result, :resume, :reverse,
    :reverse_each, :rewind, :rindex, :rjust, :root, :rotate, :round, :rstrip, :run, :sample, :scan, :scheme, :sec, :seek,
    :select, :select!, :set, :shift, :shuffle, :shutdown, :signal, :size, :skip, :slice, :slice!, :sort, :sort!,
    :sort_by, :source, :source_location, :split, :squeeze, :start, :start_with?, :stat, :status, :step, :stop, :store,
    :strftime, :string, :strip, :sub, :sub!, :succ, :success?, :sum, :sync, :sync=, :synchronize, :take, :take_while,
    :tally, :terminate, :text, :time, :times, :to_a, :to_ary, :to_c, :to_date, :to_f, :to_h, :to_hash, :to_i, :to_int,
    :to_io, :to_json, :to_path, :to_proc, :to_r, :to_set, :to_str, :to_sym, :to_time, :to_yaml, :tr, :transform_keys,
    :transform_values, :transpose, :truncate, :tty?, :type, :unescape, :union, :uniq, :uniq!, :unlink, :unlock, :unpack,
    :unshift, :upcase, :update, :upto, :uri, :user, :utc, :valid_encoding?, :value, :value?, :values, :values_at,
    :version, :wait, :wait_readable, :wakeup, :with, :with_index, :write, :write_nonblock, :year, :zero?, :zip, :zone
end
