#ifndef MISA_COMMON_RPC_UPLOAD_H_
#define MISA_COMMON_RPC_UPLOAD_H_

#include "common/base/status.h"
#include "common/rpc/stream.h"

namespace misa::rpc {

// Reads the next piece of an upload that has not yet finished.
template <typename Piece>
absl::Status ReadPiece(Reader<Piece>& reader, Piece& piece) {
  ABSL_ASSIGN_OR_RETURN(const bool found, reader.Read(piece));
  if (found) return absl::OkStatus();
  return InvalidArgument("UPLOAD_CUT_OFF",
                         "The upload ended before a piece with `finish`, so nothing was stored. "
                         "Send it again.");
}

}  // namespace misa::rpc

#endif  // MISA_COMMON_RPC_UPLOAD_H_
