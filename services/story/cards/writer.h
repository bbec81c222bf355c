#ifndef MISA_SERVICES_STORY_CARDS_WRITER_H_
#define MISA_SERVICES_STORY_CARDS_WRITER_H_

#include <semaphore>

#include "common/base/status.h"
#include "common/rpc/call.h"
#include "common/storage/database.h"
#include "services/story/cards/store.h"
#include "services/story/facts/gatherer.h"
#include "services/story/llm/chat.h"
#include "services/story/prose/compose.h"

namespace misa::story {

// Turns gathered facts into stored cards. Thread-safe. While a model writes, it holds no lock and
// no transaction, so a model that hangs holds up only the calls that asked for it.
class CardWriter {
 public:
  struct Wishes {
    bool rewrite = false;
    bool use_template = false;
  };
  struct Written {
    StoredCard stored;
    bool cached = false;
  };

  // `model` may be null. It and `database` must outlive this.
  CardWriter(storage::Database& database, const ChatClient* model, int max_model_writes);

  // Returns the card with the same facts and writer, or else writes one. Where the model fails or
  // would outlast the call, the template writes, and the next call asks the model again. Fails at
  // once with WRITER_BUSY if the model has `max_model_writes` stories in hand.
  absl::StatusOr<Written> Write(const rpc::Call& call, const StoryOrder& order,
                                const Gathered& gathered, Wishes wishes) const;

 private:
  absl::StatusOr<Prose> AskModel(const rpc::Call& call, const v1::FactSheet& sheet, int seed) const;

  storage::Database& database_;
  const ChatClient* const model_;
  mutable std::counting_semaphore<> free_places_;
};

}  // namespace misa::story

#endif  // MISA_SERVICES_STORY_CARDS_WRITER_H_
