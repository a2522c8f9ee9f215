struct parse_unary : parser<parse_unary> {
    std::vector<description> operators() const { return {{"Abs", "abs"}, {"Neg", "neg"}, {"Softsign", "x_over"}}; }
};
struct parse_clip : parser<parse_clip> {
    std::vector<description> operators() const { return {{"Clip"}}; }
};
struct parse_pool : parser<parse_pool> {
    std::vector<description> operators() const { return {{"MaxPool", "largest"}, {"AveragePool", "middle"}}; }
};
