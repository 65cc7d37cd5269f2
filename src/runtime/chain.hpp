// A list threaded through its members, so that the scheduler never allocates under its lock.
#pragma once

#include <cstddef>

namespace weft {

template <class T>
struct Link {
  T* previous = nullptr;
  T* next = nullptr;
};

/// It owns nothing. A member is in at most one Chain through each of its links.
template <class T, Link<T> T::* link>
class Chain {
 public:
  bool empty() const { return size_ == 0; }
  std::size_t size() const { return size_; }

  // Each is null where there is no such member.
  T* front() const { return front_; }
  T* back() const { return back_; }
  static T* after(const T& member) { return (member.*link).next; }
  static T* before(const T& member) { return (member.*link).previous; }

  void push_back(T& member) {
    member.*link = {back_, nullptr};
    (back_ != nullptr ? (back_->*link).next : front_) = &member;
    back_ = &member;
    ++size_;
  }

  void erase(T& member) {
    const auto [previous, next] = member.*link;
    (previous != nullptr ? (previous->*link).next : front_) = next;
    (next != nullptr ? (next->*link).previous : back_) = previous;
    --size_;
  }

  T& pop_front() {
    T& member = *front_;
    erase(member);
    return member;
  }

 private:
  T* front_ = nullptr;
  T* back_ = nullptr;
  std::size_t size_ = 0;
};

}  // namespace weft
