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
#include "services/story/events/fields.h"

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

// The period of a heading such as "2012-09-03" or "3 September 2012: Tarifa".
std::optional<Period> LeadingPeriod(std::string_view heading) {
  static constexpr LazyRE2 kDate = {
      R"(^(\d{4}[-/.]\d\d?[-/.]\d\d?\b|\d{4}-\d\d$|(?:\d\d? )?\pL+ (?:\d\d?,? )?\d{4}\b|\d{4}$))"};
  std::string date;
  return RE2::PartialMatch(heading, *kDate, &date) ? ParsePeriod(date) : std::nullopt;
}

class ProseReader {
 public:
  void AddPlainLine(std::string_view line, int line_number) {
    if (line.empty()) return EndParagraph();
    if (paragraph_.empty()) {
      // A diary in plain text has its dates on lines of their own.
      if (ParsePeriod(line)) return StartSection(line, kDeepestLevel);
      line_number_ = line_number;
    }
    absl::StrAppend(&paragraph_, line, " ");
  }

  void AddMarkdownLine(std::string_view line, int line_number) {
    static constexpr LazyRE2 kHeading = {R"((#{1,6})\s+(.*?)[\s#]*)"};
    static constexpr LazyRE2 kUnderline = {"=+|--+"};
    static constexpr LazyRE2 kRule = {R"([-=*_|: ]{3,}|```.*|~~~.*|\[[^\]]+\]: \S+.*)"};
    std::string marks;
    std::string heading;
    if (RE2::FullMatch(line, *kHeading, &marks, &heading)) {
      StartSection(WithoutMarks(heading), marks.size());
    } else if (!paragraph_.empty() && line_number_ == line_number - 1 &&
               paragraph_.size() <= kMaxHeadingBytes && RE2::FullMatch(line, *kUnderline)) {
      StartSection(std::exchange(paragraph_, ""), line.starts_with('=') ? 1 : 2);
    } else {
      const std::string plain = RE2::FullMatch(line, *kRule) ? "" : WithoutMarks(std::string(line));
      AddPlainLine(plain, line_number);
    }
  }

  Prose Finish() && {
    EndParagraph();
    return std::move(prose_);
  }

 private:
  static constexpr size_t kDeepestLevel = 7;

  struct Section {
    size_t level = 0;
    std::string heading;
    std::optional<Period> period;  // Its own, or else that of the section which holds it.
  };

  void StartSection(std::string_view heading, size_t level) {
    EndParagraph();
    heading = Head(absl::StripAsciiWhitespace(heading), kMaxHeadingBytes);
    std::erase_if(sections_, [&](const Section& open) { return open.level >= level; });
    std::optional<Period> period = LeadingPeriod(heading);
    if (level == 1 && !period && prose_.title.empty() && prose_.passages.empty()) {
      prose_.title = heading;
      return;
    }
    if (!period && !sections_.empty()) period = sections_.back().period;
    sections_.push_back({level, std::string(heading), period});
  }

  void EndParagraph() {
    for (std::string& text : CutIntoPassages(std::exchange(paragraph_, ""))) {
      v1::EventPassage& passage = prose_.passages.emplace_back();
      passage.set_text(std::move(text));
      passage.set_line_number(line_number_);
      if (sections_.empty()) continue;
      passage.set_section(sections_.back().heading);
      if (const std::optional<Period>& period = sections_.back().period) {
        *passage.mutable_context()->mutable_start_time() = rpc::ToProto(period->start);
        *passage.mutable_context()->mutable_end_time() = rpc::ToProto(period->end);
      }
    }
  }

  Prose prose_;
  std::vector<Section> sections_;  // Those that are open, the outermost first.
  std::string paragraph_;
  int line_number_ = 0;  // Where `paragraph_` starts.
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

Prose ReadProse(std::string_view text, bool is_markdown, int first_line_number) {
  const std::string shown = is_markdown ? WithoutComments(text) : std::string(text);
  const auto add = is_markdown ? &ProseReader::AddMarkdownLine : &ProseReader::AddPlainLine;
  ProseReader reader;
  int line_number = first_line_number;
  for (const std::string_view line : absl::StrSplit(shown, '\n')) {
    (reader.*add)(absl::StripAsciiWhitespace(line), line_number++);
  }
  return std::move(reader).Finish();
}

}  // namespace misa::story
