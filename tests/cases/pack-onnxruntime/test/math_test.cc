TEST(MathTest, Bounds) {
    OpTester test("Clip", 13);
    test.Run();
}
TEST(MathTest, DISABLED_Magnitude) {
    OpTester test("Abs");
    test.Run();
}
