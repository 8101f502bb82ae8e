#pragma once

#include <stdexcept>
#include <string>

#include "core/model/enums.hpp"

namespace breakeven {

/// Invalid usage or input. The message names the cause and can be shown to the user.
struct InputError : std::runtime_error {
  using std::runtime_error::runtime_error;
};

/// The hardware or a library cannot perform the request. The message gives the cause and a remedy.
struct MeasurementError : std::runtime_error {
  using std::runtime_error::runtime_error;
};

/// One point cannot be measured; the rest of the run is unaffected.
struct PointUnavailableError : MeasurementError {
  PointUnavailableError(SkipCause why, const std::string& reason)
      : MeasurementError(reason), cause(why) {}

  SkipCause cause;
};

/// The GPU is unusable for the rest of this process.
struct DeviceLostError : MeasurementError {
  using MeasurementError::MeasurementError;
};

}  // namespace breakeven
