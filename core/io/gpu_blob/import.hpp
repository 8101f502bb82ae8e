#pragma once

#include <optional>
#include <set>
#include <vector>

#include "core/io/gpu_blob/csv_parser.hpp"
#include "core/model/run.hpp"

namespace breakeven::gpu_blob {

/// The rows of the files that form one run.
struct ImportedRows {
  std::vector<Row> rows;
  /// The provenance, if Breakeven wrote the files. Its `series` is empty.
  std::optional<RunHeader> source;
  std::vector<std::string> notes;
  Outcome outcome = Outcome::complete;

  /// Whether this and `other` can form one run: they have the same source and no series in common.
  bool complements(const ImportedRows& other) const;
  /// The iteration counts of the rows.
  std::set<std::int64_t> get_iteration_counts() const;
  void merge(const ImportedRows& other);
};

/// Repeated rows for a point become additional passes.
Run run_from(const ImportedRows& batch);

}  // namespace breakeven::gpu_blob
