namespace activation {
#ifdef NN_INCLUDE_CPU_IMPLEMENTATION
bool executeElu(Context *context) {
    switch (context->getInputType(0)) {
    case OperandType::TENSOR_FLOAT16:
        return eluHalf(context->in(), context->out());
    case OperandType::TENSOR_FLOAT32:
        return eluFloat(context->in(), context->out());
    default:
        NN_RET_CHECK_FAIL() << "Unsupported type for operation ELU";
    }
}

bool executeHardSwish(Context *context) {
    switch (context->getInputType(0)) {
    case OperandType::TENSOR_QUANT8_ASYMM_SIGNED:
        return hardSwishSigned(context->in(), context->out());
    default:
        NN_RET_CHECK_FAIL() << "Unsupported type for operation ELU";
    }
}
#endif
}

NN_REGISTER_OPERATION_DEFAULT_VALIDATION(ELU, activation::prepare, activation::executeElu);
NN_REGISTER_OPERATION(HARD_SWISH, "HARD_SWISH", activation::validate, activation::prepare,
                      activation::executeHardSwish);
NN_OPERATION_IS_NOT_IMPLEMENTED(RESHAPE);
NN_OPERATION_IS_NOT_IMPLEMENTED(OEM_OPERATION);
