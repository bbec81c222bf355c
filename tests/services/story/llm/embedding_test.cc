#include <algorithm>

#include "services/story/llm/clients.h"
#include "tests/services/story/llm/stand_in.h"
#include "tests/support/status.h"

namespace misa::story {
namespace {

using ::testing::ElementsAre;
using ::testing::FloatEq;

absl::StatusOr<Embeddings> EmbedWith(const testing::StandInServer& server,
                                     const std::vector<std::string>& texts) {
  return testing::Must(MakeEmbeddingClient({.url = server.url()}))->Embed({}, texts);
}

// Gives each text the vector (4, its length), in reverse order. It takes 200 bytes at most.
std::string AnswerByLength(const testing::StandInServer::Request& request) {
  const std::vector<std::string> texts = request.body["input"];
  if (std::ranges::any_of(texts, [](const std::string& text) { return text.size() > 200; })) {
    return testing::HttpAnswer(500, R"({"error": {"message": "input is too large to process"}})");
  }
  nlohmann::json body = {{"model", "lengths"}};
  for (size_t i = texts.size(); i-- > 0;) {
    body["data"].push_back({{"index", i}, {"embedding", {4, texts[i].size()}}});
  }
  return testing::HttpAnswer(200, body.dump());
}

TEST(Embedding, ManyTextsComeBackInOrderAndOfUnitLength) {
  const testing::StandInServer server(AnswerByLength);
  std::vector<std::string> texts(70);
  for (size_t i = 0; i < texts.size(); ++i) texts[i].assign(i + 1, 'a');
  const Embeddings embeddings = testing::Must(EmbedWith(server, texts));
  EXPECT_EQ(embeddings.model, "lengths");
  ASSERT_EQ(embeddings.vectors.size(), texts.size());
  EXPECT_THAT(embeddings.vectors[2], ElementsAre(FloatEq(0.8F), FloatEq(0.6F)));
  for (size_t i = 0; i < texts.size(); ++i) {
    EXPECT_NEAR(4 * embeddings.vectors[i][1] / embeddings.vectors[i][0], i + 1, 1e-3);
  }
  EXPECT_EQ(server.requests().size(), 3);
}

TEST(Embedding, OnlyATextThatIsTooLongIsShortenedAndNoCharacterIsSplit) {
  const testing::StandInServer server(AnswerByLength);
  std::string storks;
  while (storks.size() < 999) storks += "鸛";
  const Embeddings embeddings = testing::Must(EmbedWith(server, {"abc", storks}));
  ASSERT_EQ(embeddings.vectors.size(), 2);
  EXPECT_THAT(embeddings.vectors[0], ElementsAre(FloatEq(0.8F), FloatEq(0.6F)));
  const std::string sent = server.requests().back().body["input"][0];
  EXPECT_GT(sent.size(), 140);
  EXPECT_TRUE(storks.starts_with(sent));
}

TEST(Embedding, VectorsThatCannotBeComparedAreRefused) {
  for (const char* entries :
       {R"([{"index": 0, "embedding": [1]}])",
        R"([{"index": 0, "embedding": [1]}, {"index": 0, "embedding": [1]}])",
        R"([{"index": 0, "embedding": [1]}, {"index": 9, "embedding": [1]}])",
        R"([{"index": 0, "embedding": [1]}, {"index": 1, "embedding": [0]}])",
        R"([{"index": 0, "embedding": [1]}, {"index": 1, "embedding": [null]}])",
        R"([{"index": 0, "embedding": [1]}, {"index": 1, "embedding": [1, 2]}])"}) {
    const testing::StandInServer server(
        {testing::HttpAnswer(200, R"({"data": )" + std::string(entries) + "}")});
    EXPECT_EQ(testing::Reason(EmbedWith(server, {"a", "b"})), "LLM_REJECTED") << entries;
  }
}

}  // namespace
}  // namespace misa::story
