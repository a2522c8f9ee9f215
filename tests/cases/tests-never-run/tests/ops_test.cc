class Board : public testing::Test {
    void SetUp() override { GTEST_SKIP() << "no board"; }
};
class Sized : public testing::TestWithParam<int> {};

TEST(Ops, Tanh) { tanh(input()); }
TEST(Empty, Tanh) {}
TEST_F(Board, Tanh) { tanh(input()); }
TEST_P(Sized, Tanh) { tanh(input()); }

static void add_cases(Cases &cases) {
    for (auto op : {lib_add, lib_sub})
        cases.emplace_back(op);
}
