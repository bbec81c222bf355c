#include "services/ingestion/containers/convert/xml.h"

#include <libxml/parser.h>

#include <algorithm>

#include "absl/strings/ascii.h"
#include "absl/strings/str_cat.h"

#include "services/ingestion/containers/convert/source.h"
#include "services/ingestion/containers/limits.h"

namespace misa::ingestion {
namespace {

constexpr size_t kMaxXmlDepth = 100;
constexpr size_t kXmlPieceBytes = 64 << 10;

std::string_view AsText(const xmlChar* start, const xmlChar* end) {
  return {reinterpret_cast<const char*>(start), reinterpret_cast<const char*>(end)};
}

// libxml2 leaves on a prefix that was never declared.
std::string_view LocalName(const xmlChar* name) {
  const std::string_view text = name == nullptr ? "" : reinterpret_cast<const char*>(name);
  return text.substr(text.rfind(':') + 1);
}

class XmlParser {
 public:
  XmlParser(std::string_view file, std::string_view format, XmlVisitor visit)
      : file_(file), format_(format), visit_(visit), open_(kMaxXmlDepth) {
    xmlSAXHandler handler = {};
    handler.initialized = XML_SAX2_MAGIC;
    handler.internalSubset = OnDocumentType;
    handler.startElementNs = OnStart;
    handler.endElementNs = OnEnd;
    handler.characters = handler.ignorableWhitespace = handler.cdataBlock = OnText;
    handler.serror = OnError;
    context_ = xmlCreatePushParserCtxt(&handler, this, nullptr, 0, nullptr);
    xmlCtxtUseOptions(context_, XML_PARSE_NOENT | XML_PARSE_NONET | XML_PARSE_NO_XXE);
  }
  XmlParser(const XmlParser&) = delete;
  XmlParser& operator=(const XmlParser&) = delete;
  ~XmlParser() { xmlFreeParserCtxt(context_); }

  absl::Status Read(PieceSource source) {
    for (bool last = false; !last && status_.ok();) {
      ABSL_ASSIGN_OR_RETURN(const std::string_view piece, source());
      last = piece.empty();
      xmlParseChunk(context_, piece.data(), static_cast<int>(piece.size()), last ? 1 : 0);
    }
    if (status_.ok() && (depth_ > 0 || root().empty())) return Damaged(file_, format_);
    return status_;
  }

  absl::Status Read(std::string_view bytes) {
    bytes = absl::StripLeadingAsciiWhitespace(bytes);  // Some programs start with a blank line.
    return Read([&] {
      const std::string_view piece = bytes.substr(0, kXmlPieceBytes);
      bytes.remove_prefix(piece.size());
      return piece;
    });
  }

  const std::string& root() const { return open_.front().name; }

 private:
  static XmlParser& Self(void* self) { return *static_cast<XmlParser*>(self); }

  static void OnDocumentType(void* self, const xmlChar* name, const xmlChar*, const xmlChar*) {
    XmlParser& parser = Self(self);
    parser.open_.front().name = LocalName(name);
    parser.Stop(FileError({parser.file_}, "it has a <!DOCTYPE>, which MISA refuses. Remove it."));
  }

  static void OnStart(void* self, const xmlChar* name, const xmlChar*, const xmlChar*, int,
                      const xmlChar**, int attribute_count, int, const xmlChar** attributes) {
    XmlParser& parser = Self(self);
    if (!parser.status_.ok()) return;
    if (parser.depth_ == kMaxXmlDepth) {
      parser.Stop(Damaged(parser.file_, parser.format_, "it is nested too deeply"));
      return;
    }
    XmlElement& element = parser.open_[parser.depth_++];
    element.name = LocalName(name);
    element.text.clear();
    element.attributes.resize(attribute_count);
    for (auto& [key, value] : element.attributes) {
      key = LocalName(attributes[0]);
      value = AsText(attributes[3], attributes[4]);
      attributes += 5;
    }
  }

  static void OnText(void* self, const xmlChar* text, int size) {
    XmlParser& parser = Self(self);
    if (parser.depth_ == 0) return;
    std::string& held = parser.open_[parser.depth_ - 1].text;
    held.append(AsText(text, text + size).substr(0, kMaxCellRowBytes + 1 - held.size()));
  }

  static void OnEnd(void* self, const xmlChar*, const xmlChar*, const xmlChar*) {
    XmlParser& parser = Self(self);
    if (!parser.status_.ok()) return;
    const absl::Status visited = parser.visit_(XmlPath({parser.open_.data(), parser.depth_}));
    if (--parser.depth_ > 0) parser.open_[parser.depth_ - 1].text.clear();
    if (!visited.ok()) parser.Stop(visited);
  }

  // Lesser errors are about namespaces, which real files often get wrong.
  static void OnError(void* self, const xmlError* error) {
    if (error->level != XML_ERR_FATAL) return;
    XmlParser& parser = Self(self);
    const std::string_view message = error->message == nullptr ? "" : error->message;
    parser.status_.Update(
        Damaged(parser.file_, parser.format_,
                absl::StrCat("line ", error->line, ": ", message.substr(0, message.find('\n')))));
  }

  void Stop(const absl::Status& cause) {
    status_.Update(cause);
    xmlStopParser(context_);
  }

  const std::string_view file_;
  const std::string_view format_;
  const XmlVisitor visit_;
  xmlParserCtxt* context_ = nullptr;
  std::vector<XmlElement> open_;  // Only the first `depth_` count. The rest keep their memory.
  size_t depth_ = 0;
  absl::Status status_;
};

}  // namespace

std::string_view XmlElement::Attribute(std::string_view wanted) const {
  for (const auto& [key, value] : attributes) {
    if (key == wanted) return value;
  }
  return {};
}

const XmlElement& XmlPath::up(size_t levels) const {
  static const auto* const none = new XmlElement();
  return levels < depth() ? elements_[depth() - 1 - levels] : *none;
}

std::string_view XmlPath::text() const { return absl::StripAsciiWhitespace(elements_.back().text); }

bool XmlPath::IsWithin(std::string_view ancestor) const {
  return std::ranges::count(elements_.first(depth() - 1), ancestor, &XmlElement::name) > 0;
}

absl::Status ReadXml(std::string_view file, std::string_view format, PieceSource source,
                     XmlVisitor visit) {
  return XmlParser(file, format, visit).Read(source);
}

absl::Status ReadXml(std::string_view file, std::string_view format, std::string_view bytes,
                     XmlVisitor visit) {
  return XmlParser(file, format, visit).Read(bytes);
}

std::string XmlRootOf(std::string_view bytes) {
  const auto stop = [](const XmlPath&) { return absl::CancelledError(); };
  XmlParser parser("", "", stop);
  parser.Read(bytes).IgnoreError();
  return parser.root();
}

}  // namespace misa::ingestion
