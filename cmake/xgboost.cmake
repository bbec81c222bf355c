# Defines the target `xgboost`. MISA uses only the C API of XGBoost 3.2, so the environment's header
# serves for any build of 3.2 or later, such as AMD's or one for CUDA.

set(MISA_XGBOOST_LIBRARY "" CACHE FILEPATH "A libxgboost.so, in place of conda's")

find_path(XGBOOST_INCLUDE_DIR xgboost/c_api.h REQUIRED)
if(MISA_XGBOOST_LIBRARY)
  if(NOT EXISTS ${MISA_XGBOOST_LIBRARY})
    message(FATAL_ERROR "MISA_XGBOOST_LIBRARY is ${MISA_XGBOOST_LIBRARY}, which does not exist.")
  endif()
  set(xgboost_library ${MISA_XGBOOST_LIBRARY})
else()
  find_library(xgboost_library xgboost REQUIRED NO_CACHE)
endif()

add_library(xgboost SHARED IMPORTED GLOBAL)
set_target_properties(xgboost PROPERTIES
  IMPORTED_LOCATION ${xgboost_library}
  INTERFACE_INCLUDE_DIRECTORIES ${XGBOOST_INCLUDE_DIR})
