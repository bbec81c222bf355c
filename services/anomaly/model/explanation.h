// Puts an episode's evidence into numbers and words.

#ifndef MISA_SERVICES_ANOMALY_MODEL_EXPLANATION_H_
#define MISA_SERVICES_ANOMALY_MODEL_EXPLANATION_H_

#include "services/anomaly/model/episode.h"
#include "services/anomaly/model/gauges.h"

namespace misa::anomaly {

// Sets the drivers and the explanation of an episode that `signal` has just opened.
void Explain(Signal signal, const Model& model, const Gauges& gauges, const Findings& findings,
             Episode& episode);

// The same for a silence, whose times are set.
void ExplainSilence(const Model& model, const Tag& tag, Episode& episode);

}  // namespace misa::anomaly

#endif  // MISA_SERVICES_ANOMALY_MODEL_EXPLANATION_H_
