#include "core/model/shape.hpp"

#include <algorithm>
#include <charconv>
#include <format>
#include <numeric>

#include "core/model/error.hpp"
#include "core/model/plan.hpp"
#include "core/util/limits.hpp"

namespace breakeven {
namespace {

constexpr std::int64_t past_limit = limits::dimension + 1;
constexpr int highest_power = 3;

bool take_symbol(std::string_view& rest, char symbol) {
  if (!rest.starts_with(symbol)) return false;
  rest.remove_prefix(1);
  return true;
}

std::int64_t within_limit(std::int64_t number) {
  if (number > limits::dimension) {
    throw InputError(std::format("its numbers must not pass {}", limits::dimension));
  }
  return number;
}

std::int64_t take_number(std::string_view& rest) {
  if (rest.empty() || rest.front() < '0' || rest.front() > '9') {
    throw InputError(rest.empty() ? "it ends too early"
                                  : std::format("it cannot go on with '{}'", rest));
  }
  std::int64_t number = past_limit;
  const char* end = std::from_chars(rest.data(), rest.data() + rest.size(), number).ptr;
  rest.remove_prefix(static_cast<std::size_t>(end - rest.data()));
  return within_limit(number);
}

}  // namespace

Formula::Monomial Formula::read_monomial(std::string_view& rest) {
  Monomial term;
  do {
    if (take_symbol(rest, 'd')) {
      const std::int64_t power = term.power + (take_symbol(rest, '^') ? take_number(rest) : 1);
      if (power > highest_power) throw InputError("the highest power of d is 3");
      term.power = static_cast<int>(power);
    } else {
      term.factor = within_limit(term.factor * take_number(rest));
    }
  } while (take_symbol(rest, '*') || rest.starts_with('d'));
  if (take_symbol(rest, '/')) term.divisor = take_number(rest);
  if (term.divisor == 0) throw InputError("it divides by zero");
  const std::int64_t common = std::gcd(term.factor, term.divisor);
  return {term.factor / common, term.divisor / common, term.factor == 0 ? 0 : term.power};
}

Formula::Formula(std::string_view text) {
  try {
    if (std::ssize(text) > limits::formula_length) throw InputError("it is too long");
    std::string compact;
    for (const std::string& word : split(trim_and_lowercase(text), ' ')) {
      // Removing the space from "1 000" or "16 2" would silently produce a different number.
      if (!compact.empty() && !word.empty() && std::isdigit(compact.back() & 0x7f) != 0 &&
          std::isdigit(word.front() & 0x7f) != 0) {
        throw InputError("two numbers follow each other");
      }
      compact += word;
    }
    std::string_view rest = compact;
    bool negative = false;
    do {
      const Monomial term = read_monomial(rest);
      if (term.power == 0) {
        constant_ += (negative ? -term.factor : term.factor) / term.divisor;
      } else if (negative) {
        throw InputError("a dimension must not shrink as d grows");
      } else {
        monomials_.push_back(term);
      }
      negative = take_symbol(rest, '-');
    } while (negative || take_symbol(rest, '+'));
    if (!rest.empty()) throw InputError(std::format("it cannot go on with '{}'", rest));
    within_limit(std::abs(constant_));
    if (!varies() && constant_ < 1) throw InputError("a dimension must be at least 1");
  } catch (const InputError& error) {
    throw InputError(std::format("bad formula '{:.80}': {}; write it like 16d, d/2+1 or 32", text,
                                 error.what()));
  }
  std::ranges::stable_sort(monomials_,
                           [](const Monomial& a, const Monomial& b) { return a.power > b.power; });
}

std::int64_t Formula::at(std::int64_t d) const {
  std::int64_t sum = constant_;
  for (const Monomial& term : monomials_) {
    std::int64_t product = term.factor;
    for (int i = 0; i < term.power; ++i) {
      if (__builtin_mul_overflow(product, d, &product)) return past_limit;
    }
    sum += std::min(term.divisor == 1 ? product : product / term.divisor, 2 * past_limit);
  }
  return std::min(sum, past_limit);
}

bool Formula::varies() const { return !monomials_.empty(); }

std::string Formula::text() const {
  std::string result;
  for (const Monomial& term : monomials_) {
    if (!result.empty()) result += '+';
    if (term.factor != 1) result += std::to_string(term.factor);
    result += term.power == 1 ? "d" : std::format("d^{}", term.power);
    if (term.divisor != 1) result += std::format("/{}", term.divisor);
  }
  if (result.empty()) return std::to_string(constant_);
  return constant_ == 0 ? result : std::format("{}{:+}", result, constant_);
}

Shape::Shape(std::string_view text) {
  if (std::ssize(text) > limits::formula_length) {
    throw InputError(std::format("a shape has at most {} characters", limits::formula_length));
  }
  for (const std::string& field : split(text, ',')) {
    formulas_.emplace_back(field);
    text_ += (text_.empty() ? "" : ",") + formulas_.back().text();
  }
}

bool Shape::varies() const { return std::ranges::any_of(formulas_, std::mem_fn(&Formula::varies)); }

// Returns 0 if any dimension is below 1, so that the size is non-decreasing in `d`.
std::int64_t Shape::size_of(std::int64_t d) const {
  const bool fixed = !varies();
  std::int64_t size = 0;
  for (const Formula& formula : formulas_) {
    const std::int64_t dimension = formula.at(d);
    if (dimension < 1) return 0;
    if (fixed || formula.varies()) size = std::max(size, dimension);
  }
  return size;
}

std::optional<std::int64_t> Shape::checked_size_of(std::int64_t d) const {
  const std::int64_t size = d < 1 ? 0 : size_of(d);
  if (size < 1 || size > limits::dimension) return std::nullopt;
  return size;
}

std::int64_t Shape::d_for(std::int64_t size) const {
  size = std::max<std::int64_t>(size, 1);
  // In most shapes the size is a multiple of `d`, which avoids the binary search.
  if (const std::int64_t unit = size_of(1); unit > 0) {
    const std::int64_t guess = (size - 1) / unit + 1;
    if (size_of(guess) >= size && (guess == 1 || size_of(guess - 1) < size)) return guess;
  }
  std::int64_t high = 1;
  while (high < past_limit && size_of(high) < size) high *= 2;
  std::int64_t low = high / 2;
  while (high - low > 1) {
    const std::int64_t middle = std::midpoint(low, high);
    (size_of(middle) < size ? low : high) = middle;
  }
  return high;
}

Dims Shape::dims(std::int64_t size) const {
  const std::int64_t d = d_for(size);
  Dims result;
  for (const Formula& formula : formulas_) result.push_back(formula.at(d));
  return result;
}

std::optional<std::int64_t> Shape::size_at_least(std::int64_t size) const {
  const auto found = checked_size_of(d_for(size));
  return found >= size ? found : std::nullopt;
}

std::optional<std::int64_t> Shape::size_at_most(std::int64_t size) const {
  return checked_size_of(d_for(std::min(size, limits::dimension) + 1) - 1);
}

std::optional<std::int64_t> Shape::find_size(const Dims& dimensions) const {
  for (const std::int64_t size : dimensions) {
    if (size_at_least(size) == size && dims(size) == dimensions) return size;
  }
  return std::nullopt;
}

}  // namespace breakeven
