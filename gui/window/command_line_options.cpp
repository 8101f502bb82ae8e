#include "gui/window/command_line_options.hpp"

#include <QCommandLineParser>
#include <QDir>

#include <filesystem>
#include <set>

#include "core/model/error.hpp"
#include "core/util/limits.hpp"
#include "core/workloads/option_spec.hpp"
#include "gui/charts/text_rendering.hpp"
#include "gui/exports/figure_export.hpp"
#include "gui/runs/recording_library.hpp"
#include "gui/runs/run_files.hpp"

namespace breakeven::gui {
namespace {

template <class Named>
QString namesOf(const Named& all) {
  QStringList names;
  for (const auto& one : all) names.append(qt(one.name));
  return names.join(", ");
}

QList<QCommandLineOption> flags() {
  return {
      {"run", "Measure the plan at once, or the case that --dims names."},
      {"recording", "Open a bundled run: " + recordingNames().join(", ") + ".", "NAME"},
      {"view", namesOf(views()) + ".", "VIEW"},
      {"problem", "Show the first problem whose name holds this text.", "TEXT"},
      {"reuse", "Show this reuse value of the run, or ask about it.", "N"},
      {"dims", "Show advice for a problem of these dimensions.", "M,N,K"},
      {"host", "For --dims: pageable or pinned.", "HOST", "pageable"},
      {"unit", "Show speeds in " + namesOf(terms<Unit>()) + " (time per call).", "UNIT"},
      {"at", "Show the timeline of this size.", "N"},
      {"linear-x", "Make the x axis linear."},
      {"linear-y", "Make the y axis linear."},
      {"theme", "light or dark.", "THEME"},
      {"export", "Write the view as .png, .svg or .pdf, or a table as .csv.", "FILE"},
      {"export-all", "Write every chart of every problem into a new folder.", "FOLDER"},
      {"format", "For --export-all: png, svg or pdf.", "FORMAT", "png"},
      {"report", "Write a PDF report.", "FILE"},
      {"screenshot", "Write a PNG of the whole window.", "FILE"},
      {"paper", namesOf(papers()) + ".", "PAPER", "slide"},
      {"size", "Pixels of the picture or the window, as 1920x1080.", "WxH"},
      {"dpi", "Pixels per inch.", "N"},
      {"label", "What exports call a run. Give one for each, in their order.", "TEXT"},
      {"hide", "Leave out of exports the series whose names hold this text.", "TEXT"},
      {"x-range", "Limit the x axis of --export, and fit the y axis to it.", "LO..HI"},
      {"y-range", "Limit the y axis of --export.", "LO..HI"},
      {"no-title", "Leave the title out of exported charts."},
      {"overwrite", "Replace files that exist."},
      {{"h", "help"}, "Show this help."},
  };
}

QString helpText() {
  QString text =
      "Usage: breakeven-gui [FILE...] [OPTION...]\n\n"
      "Opens runs, plans and lessons. With an option that writes a file it needs no display, and\n"
      "ends when done: a plan is measured first, and with no FILE it uses the bundled "
      "recording.\n\n";
  for (const QCommandLineOption& flag : flags()) {
    text += ("  --" + flag.names().back() + u' ' + flag.valueName()).leftJustified(23) +
            flag.description() + u'\n';
  }
  return text;
}

QSize pixelsIn(const std::string& text) {
  const std::vector<std::string> sides = split(text, 'x');
  if (sides.size() != 2) throw InputError("--size must look like 1920x1080, not '" + text + "'");
  const auto side = [](const std::string& count) {
    return static_cast<int>(parse_count("each side of --size", count, 16'000));
  };
  return {side(sides[0]), side(sides[1])};
}

std::optional<Range> rangeOf(const QCommandLineParser& parser, const std::string& flag) {
  if (!parser.isSet(qt(flag))) return std::nullopt;
  const QString text = parser.value(qt(flag));
  Range range;
  if (const QStringList ends = text.split(".."); ends.size() == 2) {
    range = {parse_number("--" + flag, ends[0].toStdString()),
             parse_number("--" + flag, ends[1].toStdString())};
  }
  if (range.low < 0 || range.low >= range.high) {
    throw InputError("--" + flag + " must rise from 0 or more, like 16..2048, not '" +
                     text.toStdString() + "'");
  }
  return range;
}

/// `--size` alone sets the DPI for the preset's width; with `--dpi` it sets the page size.
PageFormat parsePageFormat(const QCommandLineParser& parser, const std::optional<QSize>& pixels) {
  PageFormat paper = findPaper(parser.value("paper").toStdString());
  if (parser.isSet("dpi")) {
    paper.dpi = static_cast<int>(parse_count("--dpi", parser.value("dpi").toStdString(), 2400));
  } else if (pixels) {
    paper.dpi = std::max(1, qRound(pixels->width() / paper.inches.width()));
  }
  if (pixels) paper.inches = QSizeF(*pixels) / paper.dpi;
  return paper;
}

/// Validates an output path before measuring, so that an invalid `path` does not waste a run.
void checkOutput(const QString& path, const std::vector<std::string_view>& endings,
                 bool overwrite) {
  if (path.isEmpty()) return;
  const QFileInfo file(QDir::cleanPath(path));
  if (!endings.empty()) choose("file ending", file.suffix().toStdString(), endings);
  if (!file.dir().exists()) throw InputError("there is no folder " + file.path().toStdString());
  if (file.exists() && !overwrite) {
    throw InputError(path.toStdString() + " exists already" +
                     (endings.empty() ? "" : "; --overwrite replaces it"));
  }
}

}  // namespace

CommandLineOptions parseRequest(const QStringList& arguments) {
  QCommandLineParser parser;
  parser.addOptions(flags());
  if (!parser.parse(arguments)) throw InputError(parser.errorText().toStdString() + " Try --help.");
  if (parser.isSet("help")) return {.help = helpText()};
  const auto word = [&](const char* flag) { return parser.value(flag).toStdString(); };

  CommandLineOptions request{.files = parser.positionalArguments(),
                             .run = parser.isSet("run"),
                             .problem = parser.value("problem"),
                             .linearX = parser.isSet("linear-x"),
                             .linearY = parser.isSet("linear-y"),
                             .picture = parser.value("export"),
                             .directory = parser.value("export-all"),
                             .format = parser.value("format").toLower(),
                             .report = parser.value("report"),
                             .screenshot = parser.value("screenshot")};
  if (parser.isSet("view")) request.view = &findView(word("view"));
  for (const QString& name : parser.values("recording")) request.files.append(findRecording(name));
  if (parser.isSet("unit")) request.unit = parse_term<Unit>("unit", word("unit"));
  if (parser.isSet("at")) request.timelineSize = parse_count("--at", word("at"), limits::dimension);
  if (parser.isSet("reuse")) request.reuse = parse_count("--reuse", word("reuse"), limits::reuse);
  if (parser.isSet("dims")) {
    request.view = &findView("advice");
    request.question = {parse_dims(word("dims")),
                        std::max<std::int64_t>(std::exchange(request.reuse, 0), 1),
                        parse_term<HostMemoryKind>("host memory", word("host"))};
  }
  if (parser.isSet("theme")) request.dark = choose("theme", word("theme"), {"light", "dark"}) == 1;
  if (parser.isSet("size")) request.pixels = pixelsIn(word("size"));
  request.paper = parsePageFormat(parser, request.pixels);
  request.paper.dark = request.dark.value_or(false);
  request.overrides = {parser.values("label"), parser.values("hide"), rangeOf(parser, "x-range"),
                       rangeOf(parser, "y-range"), !parser.isSet("no-title")};
  for (const char* flag : {"label", "hide", "x-range", "y-range", "no-title"}) {
    if (parser.isSet(flag) && (request.picture + request.directory + request.report).isEmpty())
      throw InputError("--" + std::string(flag) + " shapes an export, so it needs --export");
  }

  choose("format", word("format"), exportFormats(false));
  const bool overwrite = parser.isSet("overwrite");
  checkOutput(request.picture, exportFormats(true), overwrite);
  checkOutput(request.report, {"pdf"}, overwrite);
  checkOutput(request.screenshot, {"png"}, overwrite);
  checkOutput(request.directory, {}, false);
  std::set<std::filesystem::path> outputs;
  for (const QString& path :
       {request.picture, request.report, request.screenshot, request.directory}) {
    if (!path.isEmpty() &&
        !outputs.insert(std::filesystem::weakly_canonical(std::filesystem::absolute(toPath(path))))
             .second)
      throw InputError(path.toStdString() + " is named for two outputs");
  }
  return request;
}

}  // namespace breakeven::gui
