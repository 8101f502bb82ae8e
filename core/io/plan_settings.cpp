#include "core/io/plan_settings.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <format>
#include <limits>

#include "core/model/error.hpp"
#include "core/model/shape.hpp"
#include "core/util/limits.hpp"
#include "core/util/strings.hpp"
#include "core/workloads/input_file.hpp"
#include "core/workloads/routine_names.hpp"
#include "core/workloads/workload.hpp"

namespace breakeven {
namespace {

using Values = PlanSetting::Values;

template <class T>
Values texts_of(const std::vector<T>& items) {
  Values values;
  for (const T& item : items) {
    if constexpr (std::is_enum_v<T>) {
      values.emplace_back(get_name(item));
    } else if constexpr (std::is_floating_point_v<T>) {
      values.push_back(format_exact(item));
    } else {
      values.push_back(std::format("{}", item));
    }
  }
  return values;
}

template <class T>
Values text_if(bool is_set, const T& item) {
  return is_set ? texts_of(std::vector{item}) : Values{};
}

template <class Enum>
std::vector<Enum> parse_terms(std::string_view what, const Values& values) {
  std::vector<Enum> items;
  for (const std::string& value : values) items.push_back(parse_term<Enum>(what, value));
  return items;
}

template <class T>
std::vector<T> parse_counts(std::string_view what, const Values& values, std::int64_t maximum) {
  std::vector<T> items;
  for (const std::string& value : values)
    items.push_back(static_cast<T>(parse_count(what, value, maximum)));
  return items;
}

std::int64_t parse_from_zero(std::string_view what, std::string_view text, std::int64_t maximum) {
  return trim_and_lowercase(text) == "0"
             ? 0
             : parse_count(std::format("{}, unless it is 0,", what), text, maximum);
}

std::int64_t parse_bytes(std::string_view text) {
  const std::size_t unit_start = std::min(text.size(), text.find_first_not_of("0123456789. "));
  const std::size_t unit =
      unit_start == text.size()
          ? 0
          : choose("unit of memory", text.substr(unit_start),
                   {"b", "k", "m", "g", "t", "kib", "mib", "gib", "tib", "kb", "mb", "gb", "tb"});
  const double factor = unit == 0 ? 1 : std::pow(unit > 8 ? 1000 : 1024, (unit - 1) % 4 + 1);
  const double bytes = parse_number("the device memory", text.substr(0, unit_start)) * factor;
  if (bytes < 4096 || bytes > 1e18)
    throw InputError(std::format("the device memory must be at least 4KiB, not '{:.80}'", text));
  return std::llround(bytes);
}

bool parse_toggle(const Values& values) {
  return choose("value", values.back(), {"false", "true"}) == 1;
}

void set_workloads(Plan& plan, const Values& values) {
  plan.workloads.clear();
  std::vector<Precision> precisions;
  for (const std::string& value : values) {
    const auto [workload, precision] = parse_routine_name(value);
    if (!precision || !std::ranges::contains(plan.workloads, workload))
      plan.workloads.emplace_back(workload);
    if (precision && !std::ranges::contains(precisions, *precision))
      precisions.push_back(*precision);
  }
  if (!precisions.empty()) plan.precisions = precisions;
}

void set_precisions(Plan& plan, const Values& values) {
  plan.precisions.clear();
  for (const std::string& value : values) plan.precisions.push_back(parse_precision(value));
}

void set_dims(Plan& plan, const Values& values) {
  plan.shapes.clear();
  for (const std::string& value : values) {
    if (trim_and_lowercase(value).contains('d'))
      throw InputError(std::format("dims are numbers; {:.80} is a shape", value));
    plan.shapes.push_back(join(parse_dims(value), ","));
  }
}

Values get_options(const Plan& plan) {
  Values values;
  for (const auto& [name, value] : plan.options)
    values.push_back(std::format("{}={}", name, value));
  return values;
}

void set_options(Plan& plan, const Values& values) {
  for (const std::string& value : values) {
    const std::size_t equals = value.find('=');
    if (equals == std::string::npos)
      throw InputError(std::format("write an option as OPTION=VALUE, not '{:.80}'", value));
    plan.options[trim_and_lowercase(value.substr(0, equals))] =
        input_file::without_home(value.substr(equals + 1));
  }
}

}  // namespace

std::span<const PlanSetting> plan_settings() {
  using enum PlanSetting::Form;
  static constexpr auto settings = std::to_array<PlanSetting>({
      {"workload", "W,...", "What to compute; see `breakeven list`", list,
       [](const Plan& p) { return p.workloads; }, set_workloads},
      {"precision", "P,...", "The types of number", list,
       [](const Plan& p) { return texts_of(p.precisions); }, set_precisions},
      {"shape", "SHAPE", "Dimensions as formulas in d, such as 16d,16d,d; or square, or all",
       repeated, [](const Plan& p) { return p.shapes; },
       [](Plan& p, const Values& v) { p.shapes = v; }},
      {"dims", "M,N,K", "One problem, in place of a shape and sizes", repeated,
       [](const Plan&) { return Values{}; }, set_dims},
      {"sizes", "LO..HI|N,...", "A range to search, or exactly these sizes", list,
       [](const Plan& p) { return split(to_text(p.sizes), ','); },
       [](Plan& p, const Values& v) { p.sizes = parse_sizes(join(v, ",")); }},
      {"step", "N", "Measure every N-th size of the range, and no others", single,
       [](const Plan& p) { return text_if(p.sizes.step > 0, p.sizes.step); },
       [](Plan& p, const Values& v) {
         p.sizes.step = parse_count("the step", v.back(), limits::dimension);
       }},
      {"reuse", "N,...", "Calls made on the same data", list,
       [](const Plan& p) { return texts_of(p.reuse); },
       [](Plan& p, const Values& v) {
         p.reuse = parse_counts<std::int64_t>("reuse", v, limits::reuse);
       }},
      {"modes", "M,...", "GPU modes, by default once,always. Naming any demands a GPU", list,
       [](const Plan& p) { return texts_of(p.modes); },
       [](Plan& p, const Values& v) { p.modes = parse_terms<TransferMode>("mode", v); }},
      {"host", "H,...", "The host memory that GPU modes start from", list,
       [](const Plan& p) { return texts_of(p.hosts); },
       [](Plan& p, const Values& v) { p.hosts = parse_terms<HostMemoryKind>("host memory", v); }},
      {"impl", "I,...", "Whose code runs", list, [](const Plan& p) { return texts_of(p.impls); },
       [](Plan& p, const Values& v) {
         p.impls = parse_terms<Implementation>("implementation", v);
       }},
      {"set", "OPTION=VALUE", "An option of a workload or a mode; see `breakeven list`", repeated,
       get_options, set_options},
      {"threads", "N,...", "CPU threads, by default one for each usable core", list,
       [](const Plan& p) { return texts_of(p.threads); },
       [](Plan& p, const Values& v) {
         p.threads = parse_counts<int>("threads", v, limits::threads);
       }},
      {"device", "N", "Which GPU, counted from 0. Naming one demands it", single,
       [](const Plan& p) { return text_if(p.device.has_value(), p.device.value_or(0)); },
       [](Plan& p, const Values& v) {
         p.device = static_cast<int>(parse_from_zero("the device", v.back(), 4095));
       }},
      {"device-memory", "LIMIT", "The most GPU memory for operands, such as 512MiB or 2GiB", single,
       [](const Plan& p) {
         return text_if(p.device_memory.has_value(), p.device_memory.value_or(0));
       },
       [](Plan& p, const Values& v) { p.device_memory = parse_bytes(v.back()); }},
      {"no-gpu", "", "Measure only the CPU", toggle,
       [](const Plan& p) { return text_if(!p.gpu, std::string("true")); },
       [](Plan& p, const Values& v) { p.gpu = !parse_toggle(v); }},
      {"no-cpu", "", "Measure only the GPU", toggle,
       [](const Plan& p) { return text_if(!p.cpu, std::string("true")); },
       [](Plan& p, const Values& v) { p.cpu = !parse_toggle(v); }},
      {"cold", "", "Start each sample with its operands out of every cache", toggle,
       [](const Plan& p) { return text_if(p.cold, std::string("true")); },
       [](Plan& p, const Values& v) { p.cold = parse_toggle(v); }},
      {"one-sample", "", "Take one sample for each point; neighbouring sizes then serve as repeats",
       toggle, [](const Plan& p) { return text_if(p.one_sample, std::string("true")); },
       [](Plan& p, const Values& v) { p.one_sample = parse_toggle(v); }},
      {"budget", "SECONDS", "The most time for one point of a searched range", single,
       [](const Plan& p) { return text_if(true, p.budget); },
       [](Plan& p, const Values& v) { p.budget = parse_number("the budget", v.back()); }},
      {"passes", "N", "Passes over each crossing. More give a firmer interval; 0 revisits nothing",
       single, [](const Plan& p) { return text_if(true, p.passes); },
       [](Plan& p, const Values& v) {
         p.passes = static_cast<int>(parse_from_zero("passes", v.back(), limits::passes));
       }},
      {"seed", "N", "Of the random inputs", single,
       [](const Plan& p) { return text_if(true, p.seed); },
       [](Plan& p, const Values& v) {
         p.seed = parse_from_zero("the seed", v.back(), std::numeric_limits<std::int64_t>::max());
       }},
  });
  return settings;
}

void apply_setting_values(const SettingValues& written, Plan& plan) {
  Values workload_names;
  for (const auto& [setting, texts] : written) {
    Values values;
    for (const std::string& text : texts) {
      const Values items =
          setting->form == PlanSetting::Form::list ? split(text, ',') : Values{text};
      values.insert(values.end(), items.begin(), items.end());
    }
    const bool takes_one =
        setting->form == PlanSetting::Form::single || setting->form == PlanSetting::Form::toggle;
    if (values.empty() || (takes_one && values.size() > 1))
      throw InputError(std::format("{} needs {} value", setting->name, takes_one ? "one" : "a"));
    setting->set(plan, values);
    if (setting->set == set_workloads) workload_names = values;
  }
  for (const std::string& name : workload_names)
    require_precision(parse_routine_name(name), plan.precisions);
}

}  // namespace breakeven
