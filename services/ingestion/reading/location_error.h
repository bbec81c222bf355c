#ifndef MISA_SERVICES_INGESTION_READING_LOCATION_ERROR_H_
#define MISA_SERVICES_INGESTION_READING_LOCATION_ERROR_H_

#include "services/ingestion/reading/columns.h"
#include "services/ingestion/reading/table.h"

namespace misa::ingestion {

// About one standard deviation of a row's place, in metres, or 0 if the row gives no hint. It takes
// the first of an Argos ellipse, a stated error, an Argos class, a DOP and the kind of sensor.
float EstimateErrorM(const Columns& columns, TextRow row);

}  // namespace misa::ingestion

#endif  // MISA_SERVICES_INGESTION_READING_LOCATION_ERROR_H_
