NGRAPH_TEST(${BACKEND_NAME}, abs) { run(make_shared<op::Abs>(input)); }
NGRAPH_TEST(${BACKEND_NAME}, cos) { run(make_shared<op::Cos>(input)); }
