#include "core/workloads/matrix_layout.hpp"

namespace breakeven {

OptionSpec transpose_option(std::string_view name, std::string_view label) {
  return {.name = name,
          .label = label,
          .description = "n uses the matrix as it is stored, t uses its transpose",
          .default_value = "n",
          .choices = {"n", "t"}};
}

OptionSpec leading_option(std::string_view name, std::string_view label) {
  return {
      .name = name,
      .label = label,
      .description = "Elements from one column to the next: tight, a number, or a formula like d+8",
      .kind = OptionSpec::Kind::formula,
      .default_value = "tight"};
}

OptionSpec alpha_option() {
  return {.name = "alpha",
          .label = "Alpha",
          .description = "The factor of the product",
          .kind = OptionSpec::Kind::nonzero_number,
          .default_value = "1"};
}

OptionSpec beta_option() {
  return {.name = "beta",
          .label = "Beta",
          .description = "The factor of the old result; unless it is 0, the result is uploaded too",
          .kind = OptionSpec::Kind::number,
          .default_value = "0"};
}

OptionSpec triangle_option() {
  return {.name = "uplo",
          .label = "Triangle",
          .description = "Whether the lower or the upper triangle is stored",
          .default_value = "lower",
          .choices = {"lower", "upper"}};
}

std::vector<OptionSpec> matrix_options(Form form, Storage storage) {
  std::vector<OptionSpec> options;
  if (form != Form::general) options.push_back(triangle_option());
  if (form == Form::triangular) {
    options.push_back({.name = "diag",
                       .label = "Diagonal",
                       .description = "stored reads the diagonal, unit takes it to be 1",
                       .default_value = "stored",
                       .choices = {"stored", "unit"}});
  }
  if (storage == Storage::band) {
    options.push_back(
        {.name = "bandwidth",
         .label = "Bandwidth",
         .description = "Diagonals on each side of the main one: a number, or a formula like d/8",
         .kind = OptionSpec::Kind::formula,
         .default_value = "32"});
  }
  if (storage == Storage::full) options.push_back(leading_option("lda", "Leading dimension of A"));
  return options;
}

double get_scalar_option(const SizedProblem& task, std::string_view option) {
  return parse_number(option, task.option(option));
}

}  // namespace breakeven
