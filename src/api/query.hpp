// The clGet...Info functions, as tables: each row names a query, its type in the spec, and where
// its value comes from.
#pragma once

#include <algorithm>
#include <cstddef>
#include <functional>
#include <iterator>
#include <span>
#include <string_view>
#include <type_traits>
#include <vector>

#include "api/handles.hpp"

namespace weft {

/// Where the application wants an answer.
struct Reply {
  std::size_t capacity = 0;
  void* value = nullptr;
  std::size_t* size = nullptr;

  /// Reports the size of an answer, and returns where to put it: null if only the size is wanted.
  std::byte* claim(std::size_t bytes) const;
  void send_bytes(const void* data, std::size_t bytes) const;
  void send_text(std::string_view text) const;

  /// `Type` is a scalar, a handle, `char[]` for text, or another array for a range of elements.
  template <class Type, class Value>
  void send(const Value& answer) const {
    if constexpr (std::is_same_v<Type, char[]>) {
      send_text(answer);
    } else if constexpr (std::is_array_v<Type>) {
      std::vector<std::remove_extent_t<Type>> elements;
      for (const auto& element : answer) {
        elements.push_back(convert<std::remove_extent_t<Type>>(element));
      }
      send_bytes(elements.data(), std::span(elements).size_bytes());
    } else {
      const Type converted = convert<Type>(answer);
      send_bytes(&converted, sizeof(Type));
    }
  }

 private:
  template <class Type, class Value>
  static Type convert(const Value& answer) {
    if constexpr (std::is_base_of_v<Object, Value>) {
      return wrap<Type>(&answer);
    } else if constexpr (std::is_convertible_v<Value, Type> || !std::is_pointer_v<Type>) {
      return static_cast<Type>(answer);
    } else {
      return wrap<Type>(std::to_address(answer));
    }
  }
};

template <class Subject>
struct Query {
  cl_uint name;
  void (*answer)(const Subject& subject, const Reply& reply);
};

/// Becomes a Query of whichever table it is put in. `source` is a member or a function of the
/// table's subject, a function of nothing, or a constant.
template <class Type, auto source>
struct row {
  constexpr explicit row(cl_uint name) : name(name) {}

  template <class Subject>
  constexpr operator Query<Subject>() const {
    return {name, [](const Subject& subject, const Reply& reply) {
              if constexpr (std::is_invocable_v<decltype(source), const Subject&>) {
                reply.send<Type>(std::invoke(source, subject));
              } else if constexpr (std::is_invocable_v<decltype(source)>) {
                reply.send<Type>(source());
              } else {
                reply.send<Type>(source);
              }
            }};
  }

  cl_uint name;
};

/// Returns false if the table has no such query.
template <class Subject, std::size_t count>
bool try_answer(const Query<Subject> (&queries)[count],
                const std::type_identity_t<Subject>& subject, cl_uint name, const Reply& reply) {
  const auto query = std::ranges::find(queries, name, &Query<Subject>::name);
  if (query == std::end(queries)) {
    return false;
  }
  query->answer(subject, reply);
  return true;
}

[[noreturn]] void refuse_query(cl_uint name);

template <class Subject, std::size_t count>
void answer(const Query<Subject> (&queries)[count], const std::type_identity_t<Subject>& subject,
            cl_uint name, const Reply& reply) {
  if (!try_answer(queries, subject, name, reply)) {
    refuse_query(name);
  }
}

/// For the calls that list things: stores as many as there is room for, and counts them all.
template <class Element>
void send_list(std::span<const Element> list, cl_uint capacity, Element* elements, cl_uint* count) {
  if (elements != nullptr) {
    std::copy_n(list.begin(), std::min<std::size_t>(capacity, list.size()), elements);
  }
  if (count != nullptr) {
    *count = list.size();
  }
}

}  // namespace weft
