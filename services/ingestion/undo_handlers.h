#ifndef MISA_SERVICES_INGESTION_UNDO_HANDLERS_H_
#define MISA_SERVICES_INGESTION_UNDO_HANDLERS_H_

#include "common/base/status.h"
#include "common/rpc/call.h"
#include "common/rpc/router.h"
#include "common/storage/database.h"
#include "misa/v1/imports.pb.h"

namespace misa::ingestion {

class Editor;

// The handlers of IngestionService's RPCs on past imports. Thread-safe.
class UndoHandlers {
 public:
  // Both must outlive this.
  UndoHandlers(storage::Database& database, Editor& editor)
      : database_(database), editor_(editor) {}

  void AddHandlers(rpc::Router& router) const;

  absl::StatusOr<v1::ListImportsResponse> List(const rpc::Call& call,
                                               const v1::ListImportsRequest& request) const;
  absl::StatusOr<v1::UndoImportResponse> Undo(const rpc::Call& call,
                                              const v1::UndoImportRequest& request) const;

 private:
  storage::Database& database_;
  Editor& editor_;
};

}  // namespace misa::ingestion

#endif  // MISA_SERVICES_INGESTION_UNDO_HANDLERS_H_
