// The names that people give to geodetic datums.

#ifndef MISA_SERVICES_INGESTION_READING_DATUMS_H_
#define MISA_SERVICES_INGESTION_READING_DATUMS_H_

#include <string_view>

namespace misa::ingestion {

// A code such as "EPSG:4267" for the datum that is named anywhere in `text`, as in "Lat (NAD 27)"
// or "D_North_American_1927". Empty if it names none that is known.
std::string_view DatumNamedIn(std::string_view text);

// Whether a cell under the name "Datum" is meant as one, known or not, rather than as a date.
bool NamesDatum(std::string_view cell);

// Whether degrees in this system can be taken as they are: it agrees with WGS84 to a metre or two,
// or it is a word that says nothing of the datum.
bool MeansWgs84(std::string_view system);

}  // namespace misa::ingestion

#endif  // MISA_SERVICES_INGESTION_READING_DATUMS_H_
