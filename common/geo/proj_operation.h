#ifndef MISA_COMMON_GEO_PROJ_OPERATION_H_
#define MISA_COMMON_GEO_PROJ_OPERATION_H_

#include <utility>

// NOLINTBEGIN(readability-identifier-naming): PROJ names them.
struct pj_ctx;
struct PJconsts;
// NOLINTEND(readability-identifier-naming)

namespace misa::geo {

// A change of coordinates, with a PROJ context of its own that finds the database, uses no network
// and logs nothing. It serves one thread at a time.
class ProjOperation {
 public:
  ProjOperation();
  ProjOperation(const ProjOperation&) = delete;
  ProjOperation& operator=(const ProjOperation&) = delete;
  ~ProjOperation();

  pj_ctx* context() { return context_; }

  // Call it once, with an operation that was made in context(). False if that is null.
  bool Adopt(PJconsts* operation);

  // Not finite where there is no such place.
  std::pair<double, double> Apply(double x, double y) const;

 private:
  pj_ctx* context_;
  PJconsts* operation_ = nullptr;
};

}  // namespace misa::geo

#endif  // MISA_COMMON_GEO_PROJ_OPERATION_H_
