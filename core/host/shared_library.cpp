#include "core/host/shared_library.hpp"

#include <dlfcn.h>

#include <utility>

namespace breakeven {

SharedLibrary::SharedLibrary(const std::string& name)
    : handle_(dlopen(name.c_str(), RTLD_LAZY | RTLD_LOCAL)) {
  if (handle_ == nullptr) throw MeasurementError(dlerror());
}

void SharedLibrary::unload() { dlclose(std::exchange(handle_, nullptr)); }

void* SharedLibrary::address_of(const std::string& symbol) const {
  return dlsym(handle_, symbol.c_str());
}

}  // namespace breakeven
