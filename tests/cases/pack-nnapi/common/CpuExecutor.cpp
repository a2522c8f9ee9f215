int CpuExecutor::executeOperation(const Operation &operation) {
    bool success = false;
    switch (operation.type) {
    case OperationType::OEM_OPERATION: {
        LOG(ERROR) << "not supported on this device";
        success = false;
    } break;
    case OperationType::RESHAPE: {
        success = copyData(input, output);
    } break;
    default:
        success = runRegistered(operation, operands);
    }
    return success ? 0 : 1;
}
