static int relu_forward(Call *call) { return launch(queue, call); }
BIND(CMD_RELU_FORWARD, relu_forward);
static int relu_backward(Call *call) { return launch(queue, call); }
BIND(CMD_RELU_BACKWARD, relu_backward);
static int tanh_forward(Call *call) { return launch(queue, call); }
BIND(CMD_TANH_FORWARD, tanh_forward);
static int tanh_backward(Call *call) { return -1; }
BIND(CMD_TANH_BACKWARD, tanh_backward);
static int softmax_forward(Call *call) { return launch(queue, call); }
BIND(CMD_SOFTMAX_FORWARD, softmax_forward);
static int concat_forward(Call *call) { return launch(queue, call); }
BIND(CMD_CONCAT_FORWARD, concat_forward);
