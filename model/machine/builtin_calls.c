/* Calling a built-in, and remembering the results of costly ones. */
#include "model/machine/machine.h"

static cx_ref
call_remembered(cx_call *call, cx_machine *m)
{
    size_t mark = cx_mark(call->heap);
    cx_ref key, payload[2];
    const cx_ref *found;

    cx_push(cx_small((int64_t)(uintptr_t)call->builtin), call->heap);
    cx_push(cx_small((int64_t)(uintptr_t)call->place.source), call->heap);
    for (size_t i = 0; i < call->count; i++)
        cx_push(call->arguments[i], call->heap);
    if ((key = cx_pop_object(CX_KIND_LIST, mark, call->heap)) == CX_NONE)
        return CX_NONE;
    if ((found = cx_dict_find(&m->recent, &key)) != NULL) {
        call->methods = (unsigned)cx_small_value(found[1]);
        return found[0];
    }
    payload[0] = call->builtin->function(call);
    payload[1] = cx_small(call->methods);
    if (payload[0] == CX_NONE || cx_dict_set(&m->recent, &key, payload, call->heap) != CX_OK)
        return CX_NONE;
    return payload[0];
}

cx_ref
cx_call_builtin(const cx_instruction *at, cx_ref *r, cx_machine *m)
{
    const cx_builtin *builtin = at->node->builtin;
    const cx_ref *arguments = cx_gather(at, r);
    cx_heap *heap = &m->store.heap;
    cx_call call = {builtin, arguments, at->count, at->node->place, 0, heap, heap->ctx};
    cx_ref result;

    for (size_t i = 0; i < at->count && (builtin->flags & CX_ABSTRACT) == 0; i++)
        if (cx_flags_of(arguments[i]) != 0)
            return cx_request_detail(arguments[i], heap);
    if (cx_charge(3, heap->ctx) != CX_OK)
        return CX_NONE;
    if (builtin->function == NULL || (builtin->special == CX_SPECIAL_LEN && cx_is_pile(*arguments)))
        return cx_pile_builtin(&call, m);
    result =
        (builtin->flags & CX_COSTLY) != 0 ? call_remembered(&call, m) : builtin->function(&call);
    m->methods |= call.methods;
    return result;
}
