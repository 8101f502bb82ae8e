
#include <format>

#include "core/cli/commands.hpp"
#include "core/host/host_info.hpp"
#include "core/model/enums.hpp"
#include "core/util/strings.hpp"
#include "core/workloads/workload.hpp"

// The manual page and the completion are generated from the flags, so that they cannot go stale.
namespace breakeven::cli {
namespace {

std::vector<const CLI::App*> listed_commands(const CLI::App& root) {
  return root.get_subcommands(
      [](const CLI::App* command) { return !command->get_group().empty(); });
}

std::string roff(std::string_view text) { return join(split(text, '-'), "\\-"); }

template <class Enum>
std::string words_of() {
  std::string words;
  for (const Term<Enum>& term : terms<Enum>()) words += std::format("{} ", term.name);
  return words;
}

std::string manual_page(const CLI::App& root) {
  std::string text = std::format(
      ".TH BREAKEVEN 1 \"\" \"{}\"\n.SH NAME\nbreakeven \\- find the size from which offloading to "
      "the GPU pays\n"
      ".SH SYNOPSIS\n.B breakeven\n.I COMMAND\n[\\fIOPTIONS\\fR]\n.SH DESCRIPTION\n{}\n.SH "
      "COMMANDS\n",
      program_version(), root.get_description());
  for (const CLI::App* command : listed_commands(root)) {
    text += std::format(".SS {}\n{}.\n", command->get_name(), roff(command->get_description()));
    for (const CLI::Option* option : command->get_options()) {
      if (option == command->get_help_ptr()) continue;
      text += std::format(".TP\n\\fB{}\\fR \\fI{}\\fR\n{}\n", roff(option->get_name(true, true)),
                          option->get_type_name(), roff(option->get_description()));
    }
  }
  return text +
         ".SH EXIT STATUS\n0 done, 1 a measurement or a check failed, 2 bad usage or input, 130 "
         "interrupted.\n"
         ".SH SEE ALSO\nThe window, \\fBbreakeven\\-gui\\fR, and the manual in "
         "/usr/share/doc/breakeven.\n";
}

std::string bash_completion(const CLI::App& root) {
  std::string cases;
  std::string commands;
  for (const CLI::App* command : listed_commands(root)) {
    commands += command->get_name() + ' ';
    std::string flags;
    for (const CLI::Option* option : command->get_options()) {
      for (const std::string& name : option->get_lnames()) flags += std::format("--{} ", name);
    }
    cases += std::format("    {}:*:-*) words='{}' ;;\n", command->get_name(), flags);
  }
  std::string names;
  for (const Workload* workload : workloads()) names += std::format("{} ", workload->name);
  for (const auto& [flag, words] :
       {std::pair{"workload", names},
        {"precision", words_of<Precision>()},
        {"modes", words_of<TransferMode>().substr(get_name(TransferMode::cpu).size())},
        {"host", words_of<HostMemoryKind>()}}) {
    cases += std::format("    *:--{}:*) words='{}' ;;\n", flag, words);
  }
  return std::format(R"(_breakeven() {{
  local words='' word="$2"
  case "${{COMP_WORDS[1]}}:$3:$word" in
{}  esac
  ((COMP_CWORD > 1)) || words='{}'
  mapfile -t COMPREPLY < <(compgen -P "${{word%"${{word##*,}}"}}" -W "$words" -- "${{word##*,}}")
}}
complete -o default -F _breakeven breakeven
)",
                     cases, commands);
}

CommandHandler hidden_printer(CLI::App& app, std::string (*read_text)(const CLI::App&)) {
  app.group("");
  return [&app, read_text] {
    print_result(read_text(*app.get_parent()));
    return ExitCode::done;
  };
}

}  // namespace

CommandHandler declare_manual(CLI::App& app) { return hidden_printer(app, manual_page); }

CommandHandler declare_completion(CLI::App& app) { return hidden_printer(app, bash_completion); }

}  // namespace breakeven::cli
