// All for a continuous outcome.
#pragma once

#include <foldwise/common.hpp>
#include <foldwise/regression/alm.hpp>
#include <foldwise/regression/calibration.hpp>
#include <foldwise/regression/family.hpp>
#include <foldwise/regression/from_table.hpp>
#include <foldwise/regression/lars.hpp>
#include <foldwise/regression/lars_path.hpp>
#include <foldwise/regression/lars_solver.hpp>
#include <foldwise/regression/least_squares.hpp>
#include <foldwise/regression/linear_model.hpp>
#include <foldwise/regression/outcome.hpp>
#include <foldwise/regression/penalized_linear.hpp>
#include <foldwise/regression/second_order.hpp>
#include <foldwise/regression/squared_error.hpp>
#include <foldwise/regression/two_stage_lars.hpp>
