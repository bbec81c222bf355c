#ifndef MISA_SERVICES_STORY_LLM_MODEL_SERVER_H_
#define MISA_SERVICES_STORY_LLM_MODEL_SERVER_H_

#include <string>

#include "absl/time/time.h"

namespace misa::story {

// Where a model is served, and how patiently to ask it.
struct ModelServer {
  enum class Api { kOpenAi, kAnthropic };

  Api api = Api::kOpenAi;
  std::string url;    // With or without its "/v1", or "unix:PATH". Empty for Anthropic's own.
  std::string model;  // A server that has only one may not need it.
  std::string key;
  absl::Duration timeout = absl::Minutes(5);  // For each attempt.
  int retry_count = 2;
};

}  // namespace misa::story

#endif  // MISA_SERVICES_STORY_LLM_MODEL_SERVER_H_
