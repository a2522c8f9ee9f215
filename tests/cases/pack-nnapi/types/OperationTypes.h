enum class OperationType { ADD = 0, ELU = 1, HARD_SWISH = 2, RESHAPE = 3, SVDF = 4, OEM_OPERATION = 10000 };
