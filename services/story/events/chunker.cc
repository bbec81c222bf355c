#include "services/story/events/chunker.h"

#include <algorithm>
#include <optional>
#include <utility>

#include "absl/strings/ascii.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"
#include "absl/strings/str_split.h"
#include "re2/re2.h"

#include "common/base/text.h"
#include "common/rpc/convert.h"
#include "services/story/events/periods.h"
#include "services/story/events/table.h"

namespace misa::story {
namespace {

constexpr size_t kMaxHeadingBytes = 200;

// How many bytes of `text` the next passage takes.
size_t NextCut(std::string_view text) {
  if (text.size() <= kMaxPassageBytes) return text.size();
  // Two halves read better than a full passage and a scrap.
  const std::string_view head = Head(text, std::min(kMaxPassageBytes, text.size() * 2 / 3));
  size_t cut = 0;
  for (const std::string_view stop : {". ", "! ", "? ", "。"}) {
    if (const size_t at = head.rfind(stop); at != std::string_view::npos) {
      cut = std::max(cut, at + stop.size());
    }
  }
  if (cut < head.size() / 4) cut = head.rfind(' ') + 1;
  return cut < head.size() / 4 ? head.size() : cut;
}

// Keeps the line ends, so that later lines keep their numbers.
std::string WithoutComments(std::string_view markdown) {
  std::string text;
  for (size_t open = 0; (open = markdown.find("<!--")) != std::string_view::npos;) {
    const size_t end = std::min(markdown.find("-->", open), markdown.size() - 3) + 3;
    text += markdown.substr(0, open);
    text.append(std::ranges::count(markdown.substr(open, end - open), '\n'), '\n');
    markdown.remove_prefix(end);
  }
  return absl::StrCat(text, markdown);
}

std::string WithoutMarks(std::string line) {
  static constexpr LazyRE2 kLead = {R"(^(?:>\s*)*(?:[-*+]\s+)?)"};
  static constexpr LazyRE2 kImage = {R"(!\[[^\]]*\]\([^)]*\))"};
  static constexpr LazyRE2 kLink = {R"(\[([^\]]*)\]\([^)]*\))"};
  static constexpr LazyRE2 kEmphasis = {R"(\*{1,3}([^*\s][^*]*)\*{1,3}|\b_+([^_]+)_+\b|`([^`]+)`)"};
  RE2::Replace(&line, *kLead, "");
  RE2::GlobalReplace(&line, *kImage, "");
  RE2::GlobalReplace(&line, *kLink, R"(\1)");
  RE2::GlobalReplace(&line, *kEmphasis, R"(\1\2\3)");
  return line;
}

// By the dates with which lines start, after any marks.
DayOrder DayOrderOfLines(std::vector<std::string_view> lines) {
  for (std::string_view& line : lines) {
    line.remove_prefix(std::min(line.find_first_not_of("#>*_-+ \t"), line.size()));
  }
  return FindDayOrder(lines);
}

// The date of a diary's line such as "2012-09-03: Wind", or else nothing.
std::string_view DateOfEntry(std::string_view line) {
  static constexpr LazyRE2 kSeparator = {R"(^(?:,? \d\d?:\d\d| ?[:\t]| [-–—] ))"};
  const std::string_view date = LeadingDate(line);
  return RE2::PartialMatch(line.substr(date.size()), *kSeparator) ? date : "";
}

class ProseReader {
 public:
  explicit ProseReader(DayOrder order) : order_(order) {}

  void AddPlainLine(std::string_view line, int line_number) {
    if (line.empty()) {
      EndParagraph();
      return;
    }
    // A diary in plain text has its dates on lines of their own, or at the start of each entry.
    if (paragraph_.empty() && (LeadingDate(line) == line || ParsePeriod(line, order_))) {
      StartSection(line, kDeepestLevel, line_number);
      return;
    }
    if (const std::string_view date = DateOfEntry(line); !date.empty()) {
      EndParagraph();
      entry_period_ = ReadDate(date, line_number);
    }
    if (paragraph_.empty()) line_number_ = line_number;
    absl::StrAppend(&paragraph_, line, " ");
  }

  void AddMarkdownLine(std::string_view line, int line_number) {
    static constexpr LazyRE2 kHeading = {R"((#{1,6})\s+(.*?)[\s#]*)"};
    static constexpr LazyRE2 kUnderline = {"=+|--+"};
    static constexpr LazyRE2 kRule = {R"([-=*_|: ]{3,}|```.*|~~~.*|\[[^\]]+\]: \S+.*)"};
    std::string marks;
    std::string heading;
    if (RE2::FullMatch(line, *kHeading, &marks, &heading)) {
      StartSection(WithoutMarks(heading), marks.size(), line_number);
    } else if (!paragraph_.empty() && line_number_ == line_number - 1 &&
               paragraph_.size() <= kMaxHeadingBytes && RE2::FullMatch(line, *kUnderline)) {
      StartSection(std::exchange(paragraph_, ""), line.starts_with('=') ? 1 : 2, line_number_);
    } else {
      const std::string plain = RE2::FullMatch(line, *kRule) ? "" : WithoutMarks(std::string(line));
      AddPlainLine(plain, line_number);
    }
  }

  absl::StatusOr<CutText> Finish() && {
    EndParagraph();
    ABSL_RETURN_IF_ERROR(fault_);
    return std::move(prose_);
  }

 private:
  static constexpr size_t kDeepestLevel = 7;

  struct Section {
    size_t level = 0;
    std::string heading;
    std::optional<Period> period;  // Its own, or else that of the section which holds it.
  };

  // What lost its date would be about all times, so that is a fault.
  std::optional<Period> ReadDate(std::string_view date, int line_number) {
    const std::optional<Period> period = ParsePeriod(date, order_);
    if (!period) fault_.Update(InvalidDocument(line_number, ExplainUnreadDate(date)));
    return period;
  }

  void StartSection(std::string_view heading, size_t level, int line_number) {
    EndParagraph();
    heading = Head(absl::StripAsciiWhitespace(heading), kMaxHeadingBytes);
    std::erase_if(sections_, [&](const Section& open) { return open.level >= level; });
    const std::string_view date = LeadingDate(heading);
    std::optional<Period> period =
        date.empty() ? ParsePeriod(heading) : ReadDate(date, line_number);
    if (level == 1 && !period && prose_.title.empty() && prose_.passages.empty()) {
      prose_.title = heading;
      return;
    }
    if (!period && !sections_.empty()) period = sections_.back().period;
    sections_.push_back({level, std::string(heading), period});
  }

  void EndParagraph() {
    std::optional<Period> period = std::exchange(entry_period_, std::nullopt);
    if (!period && !sections_.empty()) period = sections_.back().period;
    for (std::string& text : CutIntoPassages(std::exchange(paragraph_, ""))) {
      v1::EventPassage& passage = prose_.passages.emplace_back();
      passage.set_text(std::move(text));
      passage.set_line_number(line_number_);
      if (!sections_.empty()) passage.set_section(sections_.back().heading);
      if (period) {
        *passage.mutable_context()->mutable_start_time() = rpc::ToProto(period->start);
        *passage.mutable_context()->mutable_end_time() = rpc::ToProto(period->end);
      }
    }
  }

  const DayOrder order_;
  CutText prose_;
  absl::Status fault_;             // The first.
  std::vector<Section> sections_;  // Those that are open, the outermost first.
  std::string paragraph_;
  int line_number_ = 0;                 // Where `paragraph_` starts.
  std::optional<Period> entry_period_;  // Its own.
};

}  // namespace

std::vector<std::string> CutIntoPassages(std::string_view text) {
  const std::string spaced =
      absl::StrJoin(absl::StrSplit(text, absl::ByAsciiWhitespace(), absl::SkipEmpty()), " ");
  std::vector<std::string> passages;
  for (std::string_view rest = spaced; !rest.empty();) {
    const size_t cut = NextCut(rest);
    passages.emplace_back(absl::StripAsciiWhitespace(rest.substr(0, cut)));
    rest.remove_prefix(cut);
  }
  return passages;
}

absl::StatusOr<CutText> ReadProse(std::string_view text, bool is_markdown, int first_line_number) {
  const std::string shown = is_markdown ? WithoutComments(text) : std::string(text);
  const auto add = is_markdown ? &ProseReader::AddMarkdownLine : &ProseReader::AddPlainLine;
  const std::vector<std::string_view> lines = absl::StrSplit(shown, '\n');
  ProseReader reader(DayOrderOfLines(lines));
  int line_number = first_line_number;
  for (const std::string_view line : lines) {
    (reader.*add)(absl::StripAsciiWhitespace(line), line_number++);
  }
  return std::move(reader).Finish();
}

}  // namespace misa::story
