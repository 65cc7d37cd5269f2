// State that holds threads or child processes, and so must not be carried across a fork.
#pragma once

#include <pthread.h>

namespace weft {

/// The process's one T, made on first use. It is never destroyed, as our threads may outlive the
/// host's static destructors.
///
/// A fork happens with T::mutex() held. The child then calls T::abandon() and starts with a new T.
template <class T>
T& per_process() {
  static T* instance = [] {
    pthread_atfork([] { per_process<T>().mutex().lock(); }, [] { instance->mutex().unlock(); },
                   [] {
                     instance->abandon();
                     instance = new T;
                   });
    return new T;
  }();
  return *instance;
}

}  // namespace weft
