#include "common/base/settings.h"

#include <map>

#include "services/story/llm/clients.h"
#include "tests/support/status.h"

namespace misa::story {
namespace {

// The writer that these settings alone choose, or the error's message.
std::string WriterWith(const std::map<std::string, std::string>& settings) {
  for (const char* name : {"MISA_WRITER", "MISA_LLM_URL", "MISA_LLM_MODEL", "MISA_LLM_KEY",
                           "MISA_LLM_KEY_FILE", "ANTHROPIC_API_KEY", "ANTHROPIC_API_KEY_FILE"}) {
    SetVariable(name, settings.contains(name) ? settings.at(name) : "");
  }
  const auto client = ChatClientFromSettings();
  if (!client.ok()) return std::string(client.status().message());
  return *client == nullptr ? "template" : (*client)->writer();
}

TEST(WriterSettings, AKeyAloneChoosesNothing) {
  EXPECT_EQ(
      WriterWith({{"ANTHROPIC_API_KEY", "k"}, {"MISA_LLM_KEY", "k"}, {"MISA_LLM_MODEL", "m"}}),
      "template");
}

TEST(WriterSettings, TheOwnersChoiceWins) {
  EXPECT_EQ(WriterWith({{"MISA_LLM_URL", "unix:/llm.sock"}, {"ANTHROPIC_API_KEY", "k"}}), "openai");
  EXPECT_EQ(WriterWith({{"MISA_LLM_URL", "unix:/llm.sock"}, {"MISA_WRITER", "template"}}),
            "template");
  EXPECT_EQ(
      WriterWith(
          {{"MISA_WRITER", "anthropic"}, {"MISA_LLM_MODEL", "m"}, {"ANTHROPIC_API_KEY", "k"}}),
      "anthropic");
}

TEST(WriterSettings, AMistakeNamesItsSettingAndNoSecret) {
  using ::testing::HasSubstr;
  EXPECT_THAT(WriterWith({{"MISA_WRITER", "claude"}}), HasSubstr("MISA_WRITER must be"));
  EXPECT_THAT(WriterWith({{"MISA_WRITER", "openai"}}), HasSubstr("MISA_LLM_URL must be"));
  EXPECT_THAT(
      WriterWith({{"MISA_WRITER", "anthropic"}, {"MISA_LLM_MODEL", "m"}, {"MISA_LLM_KEY", "k"}}),
      HasSubstr("ANTHROPIC_API_KEY"));
  for (const char* url :
       {"localhost:8080", "ftp://localhost", "unix:", "http://localhost?k=hush"}) {
    EXPECT_THAT(WriterWith({{"MISA_LLM_URL", url}}), HasSubstr("MISA_LLM_URL must be")) << url;
  }
  const std::string error =
      WriterWith({{"MISA_LLM_URL", "unix:/s"}, {"MISA_LLM_KEY", "hush\nX: y"}});
  EXPECT_THAT(error, HasSubstr("MISA_LLM_KEY must be"));
  EXPECT_THAT(error, ::testing::Not(HasSubstr("hush")));
}

}  // namespace
}  // namespace misa::story
