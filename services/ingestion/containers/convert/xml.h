#ifndef MISA_SERVICES_INGESTION_CONTAINERS_CONVERT_XML_H_
#define MISA_SERVICES_INGESTION_CONTAINERS_CONVERT_XML_H_

#include <memory>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "absl/functional/function_ref.h"
#include "absl/types/span.h"

#include "common/base/status.h"

namespace misa::ingestion {

// Names have no prefix of a namespace.
struct XmlElement {
  // Empty if there is none.
  std::string_view Attribute(std::string_view wanted) const;

  std::string name;
  std::vector<std::pair<std::string, std::string>> attributes;
  std::string text;  // What follows its last child. Of an overlong one, just over a row's limit.
};

// An element that has just ended, and those around it.
class XmlPath {
 public:
  explicit XmlPath(absl::Span<const XmlElement> elements) : elements_(elements) {}

  // 0 is the element, 1 its parent, and so on. Beyond the root they have no name.
  const XmlElement& up(size_t levels) const;
  const std::string& name() const { return elements_.back().name; }
  // Without the space around it.
  std::string_view text() const;
  bool Is(std::string_view parent, std::string_view child) const {
    return name() == child && up(1).name == parent;
  }
  bool IsWithin(std::string_view ancestor) const;
  size_t depth() const { return elements_.size(); }

 private:
  absl::Span<const XmlElement> elements_;
};

using XmlVisitor = absl::FunctionRef<absl::Status(const XmlPath&)>;
// Gives the next piece of a file, and an empty one at its end.
using PieceSource = absl::FunctionRef<absl::StatusOr<std::string_view>()>;

// Visits each element at its end, in bounded memory. A document type is refused, so that no entity
// can name a file or multiply. `file` and `format` are as for Damaged().
absl::Status ReadXml(std::string_view file, std::string_view format, PieceSource source,
                     XmlVisitor visit);
absl::Status ReadXml(std::string_view file, std::string_view format, std::string_view bytes,
                     XmlVisitor visit);

// The name of the root element or the document type, or empty if there is neither.
std::string XmlRootOf(std::string_view bytes);

}  // namespace misa::ingestion

#endif  // MISA_SERVICES_INGESTION_CONTAINERS_CONVERT_XML_H_
