/* SPDX-License-Identifier: GPL-3.0-or-later WITH GCC-exception-3.1 */
/* Labels each GoogleTest test with the name that --gtest_filter knows it by.
 *
 * Include it in any one source of the test program, or in several. A test's label lasts from before
 * its fixture is made until after that is destroyed. Without arctally's runtime it does nothing. */
#ifndef ARCTALLY_GTEST_H
#define ARCTALLY_GTEST_H

#include "arctally.h"

#include <gtest/gtest.h>
#include <string>

/* The listener is no part of anyone's coverage. */
#define ARCTALLY_UNCOUNTED_ __attribute__((__noinline__, __no_profile_instrument_function__))

namespace arctally
{

class gtest_listener : public testing::EmptyTestEventListener
{
  public:
    ARCTALLY_UNCOUNTED_ static bool install()
    {
        static gtest_listener *installed;
        if (__arctally_label && !installed)
            testing::UnitTest::GetInstance()->listeners().Append(installed = new gtest_listener);
        return true;
    }

    ARCTALLY_UNCOUNTED_ void OnTestStart(const testing::TestInfo &test) override
    {
        __arctally_label((std::string(test.test_suite_name()) + "." + test.name()).c_str());
    }

    ARCTALLY_UNCOUNTED_ void OnTestEnd(const testing::TestInfo &) override
    {
        __arctally_label(nullptr);
    }
};

static const bool has_gtest_listener = gtest_listener::install();

} // namespace arctally

#undef ARCTALLY_UNCOUNTED_

#endif
