// A field pack as bytes: a v1::FieldPack in a versioned, checksummed archive.

#ifndef MISA_SERVICES_ANOMALY_FIELD_PACK_FILE_H_
#define MISA_SERVICES_ANOMALY_FIELD_PACK_FILE_H_

#include <string>
#include <string_view>

#include "common/base/status.h"
#include "misa/v1/areas.pb.h"
#include "misa/v1/field_pack.pb.h"

namespace misa::anomaly {

inline constexpr size_t kMaxPackBytes = size_t{512} << 20;

std::string WritePack(const v1::FieldPack& pack);

// Fails with NOT_A_PACK, PACK_FORMAT_UNSUPPORTED or PACK_DAMAGED.
absl::StatusOr<v1::FieldPack> ReadPack(std::string_view bytes);

// An outline as ingestion takes it in, with every digit.
std::string ToGeoJson(const v1::AreaOutline& outline);

}  // namespace misa::anomaly

#endif  // MISA_SERVICES_ANOMALY_FIELD_PACK_FILE_H_
