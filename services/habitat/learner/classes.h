// Numbers the classes of categorical columns, which may be any whole numbers, from 0.

#ifndef MISA_SERVICES_HABITAT_LEARNER_CLASSES_H_
#define MISA_SERVICES_HABITAT_LEARNER_CLASSES_H_

#include <cstddef>
#include <vector>

#include "absl/types/span.h"

#include "common/base/status.h"
#include "services/habitat/learner/examples.h"

namespace misa::habitat {

// Of a column with more classes, the rarest count as missing.
inline constexpr size_t kMaxClassCount = 127;

class Classes {
 public:
  Classes() = default;

  // `shares` has a weight for each row.
  Classes(const Conditions& conditions, absl::Span<const double> shares);

  // Replaces each class by its number. Unknown classes and infinite values become missing. Fails if
  // the columns are not the constructor's.
  absl::StatusOr<Conditions> Encode(Conditions conditions) const;

  size_t column_count() const { return columns_.size(); }
  bool categorical(size_t column) const { return columns_[column].categorical; }
  size_t class_count(size_t column) const { return columns_[column].classes.size(); }

  friend void Transfer(auto& archive, Classes& classes) { archive(classes.columns_); }

 private:
  struct Column {
    bool categorical = false;
    std::vector<float> classes;  // Ascending.

    friend void Transfer(auto& archive, Column& column) {
      archive(column.categorical, column.classes);
    }
  };

  std::vector<Column> columns_;
};

}  // namespace misa::habitat

#endif  // MISA_SERVICES_HABITAT_LEARNER_CLASSES_H_
