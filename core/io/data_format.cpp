#include "core/io/data_format.hpp"

#include "core/io/gpu_blob/csv_parser.hpp"

namespace breakeven {

DataFormat detect_data_format(std::string_view text) {
  if (gpu_blob::has_heading(text)) return DataFormat::gpu_blob;
  return text.substr(0, format_prefix_bytes).contains(R"("breakeven-run")") ? DataFormat::run
                                                                            : DataFormat::none;
}

}  // namespace breakeven
