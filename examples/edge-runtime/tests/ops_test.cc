#include "harness.h"

#include <gtest/gtest.h>

TEST(Ops, Add) { EXPECT_TRUE(matches_reference(OP_ADD)); }
TEST(Ops, Sub) { EXPECT_TRUE(matches_reference(OP_SUB)); }
TEST(Ops, Mul) { EXPECT_TRUE(matches_reference(OP_MUL)); }
TEST(Ops, Div) { EXPECT_TRUE(matches_reference(OP_DIV)); }
TEST(Ops, Abs) { EXPECT_TRUE(matches_reference(OP_ABS)); }
TEST(Ops, Exp) { EXPECT_TRUE(matches_reference(OP_EXP)); }
TEST(Ops, Log) { EXPECT_TRUE(matches_reference(OP_LOG)); }
TEST(Ops, Sqrt) { EXPECT_TRUE(matches_reference(OP_SQRT)); }
TEST(Ops, Relu) { EXPECT_TRUE(matches_reference(OP_RELU)); }
TEST(Ops, Relu6) { EXPECT_TRUE(matches_reference(OP_RELU6)); }
TEST(Ops, Sigmoid) { EXPECT_TRUE(matches_reference(OP_SIGMOID)); }
TEST(Ops, Tanh) { EXPECT_TRUE(matches_reference(OP_TANH)); }
TEST(Ops, HardSwish) { EXPECT_TRUE(matches_reference(OP_HARD_SWISH)); }
TEST(Ops, Gelu) { EXPECT_TRUE(matches_reference(OP_GELU)); }
TEST(Ops, Softmax) { EXPECT_TRUE(matches_reference(OP_SOFTMAX)); }
TEST(Ops, Conv2D) { EXPECT_TRUE(matches_reference(OP_CONV_2D)); }
TEST(Ops, MatMul) { EXPECT_TRUE(matches_reference(OP_MATMUL)); }
TEST(Ops, MaxPool2D) { EXPECT_TRUE(matches_reference(OP_MAX_POOL_2D)); }
TEST(Ops, Concat) { EXPECT_TRUE(matches_reference(OP_CONCAT)); }
TEST(Ops, Reshape) { EXPECT_TRUE(matches_reference(OP_RESHAPE)); }
