void op_is_Abs() { EXPECT_TRUE(op::Abs().is_unary()); }
void op_is_Sin() { EXPECT_TRUE(op::Sin().is_unary()); }

TEST(op_is, table) {
#define NGRAPH_OP(name, space) op_is_##name();
#include "op_tbl.hpp"
}
