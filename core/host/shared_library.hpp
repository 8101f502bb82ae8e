#pragma once

#include <string>

#include "core/model/error.hpp"

namespace breakeven {

/// A library loaded at run time with RTLD_LOCAL. It stays loaded until the process exits, because
/// many libraries leave threads running that would crash if their code were unmapped.
class SharedLibrary {
 public:
  /// Throws a MeasurementError with the message of `dlerror`.
  explicit SharedLibrary(const std::string& name);

  /// Safe only for a library that stops its threads when it is unloaded.
  void unload();

  /// Null if the library has no such function.
  template <class Function>
  Function* find(const std::string& symbol) const {
    return reinterpret_cast<Function*>(address_of(symbol));
  }

  /// Throws MeasurementError if the library has no such function.
  template <class Function>
  Function* require(const std::string& symbol) const {
    if (auto* function = find<Function>(symbol)) return function;
    throw MeasurementError("a library lacks the function " + symbol);
  }

 private:
  void* address_of(const std::string& symbol) const;

  void* handle_;
};

}  // namespace breakeven
