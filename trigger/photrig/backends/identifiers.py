"""Validation of a name for use as a C++ function, Verilog module, VHDL entity and file name."""

import re

from photrig.errors import InputError

DEFAULT_NAME = "photrig_top"
MAX_NAME_LENGTH = 64

_RESERVED_WORDS = {
    "C++": """
        alignas alignof and and_eq asm assert auto bitand bitor bool break case catch char class
        co_await co_return co_yield compl concept const const_cast consteval constexpr constinit
        continue decltype default delete do double dynamic_cast else enum eof errno explicit export
        extern false file float for friend goto half if infinity inline int linux long main mutable
        namespace nan new noexcept not not_eq null nullptr operator or or_eq private protected
        public register reinterpret_cast requires return short signed sizeof static static_assert
        static_cast std stderr stdin stdout struct switch template this thread_local throw true try
        typedef typeid typename uint ulong union unix unsigned using virtual void volatile while
        xor xor_eq
    """,
    "Verilog": """
        accept_on alias always always_comb always_ff always_latch assign assume automatic before
        begin bind bins binsof bit buf bufif0 bufif1 byte casex casez cell chandle checker clocking
        cmos config constraint context cover covergroup coverpoint cross deassign defparam design
        disable dist edge end endcase endchecker endclass endclocking endconfig endfunction
        endgenerate endgroup endinterface endmodule endpackage endprimitive endprogram endproperty
        endsequence endspecify endtable endtask event eventually expect extends final first_match
        force foreach forever fork forkjoin function generate genvar global highz0 highz1 iff
        ifnone ignore_bins illegal_bins implements implies import incdir include initial inout
        input inside instance integer interconnect interface intersect join join_any join_none
        large let liblist library local localparam logic longint macromodule matches medium modport
        module nand negedge nettype nexttime nmos nor noshowcancelled notif0 notif1 output package
        packed parameter pmos posedge primitive priority program property pull0 pull1 pulldown
        pullup pulsestyle_ondetect pulsestyle_onevent pure rand randc randcase randsequence rcmos
        real realtime ref reg reject_on release repeat restrict rnmos rpmos rtran rtranif0 rtranif1
        s_always s_eventually s_nexttime s_until s_until_with scalared sequence shortint shortreal
        showcancelled small soft solve specify specparam string strong strong0 strong1 super
        supply0 supply1 sync_accept_on sync_reject_on table tagged task throughout time
        timeprecision timeunit tran tranif0 tranif1 tri tri0 tri1 triand trior trireg type unique
        unique0 until until_with untyped use uwire var vectored wait wait_order wand weak weak0
        weak1 wildcard wire with within wor xnor
    """,
    "VHDL": """
        abs access after all architecture array assume_guarantee attribute block body boolean
        buffer bus component configuration constant disconnect downto elsif entity exit fairness
        generic group guarded ieee impure in inertial is label linkage literal loop map mod natural
        next of on open others out port postponed procedure process range record reject rem report
        resize restrict_guarantee rising_edge rol ror select severity shared shift_left shift_right
        signal sla sll sra srl std_logic std_logic_vector subtype then to to_integer to_signed
        to_unsigned transport unaffected units variable vmode vprop vunit when work
    """,
    "photrig's firmware": """
        bench cfg_address cfg_data cfg_swap cfg_write clk create_model destroy_model dut features
        in_data in_flight in_valid line lut1 lut2 lut3 lut4 lut5 lut6 lutbit object_valid out_data
        out_valid registers result rst rtl shreg_extract swap swapping text use_dsp valid
        vectors arriving has_elements
    """,
}
_HLS4ML_NAME_PATTERN = (
    r"(ap|hls|nnet)(_.*)?|.*_t|[wb]\d+|(.*_)?config\d+|layer\d+_.*|defines|parameters|trace_data"
)


def is_reserved_word(name: str) -> bool:
    """Return whether `name` is a keyword of a target language, or a fixed name in the firmware."""
    return any(name.lower() in words.split() for words in _RESERVED_WORDS.values())


def check_name(name: str) -> str:
    """Return `name` if every back end can use it for its top level, or raise `InputError`."""
    if len(name) > MAX_NAME_LENGTH or not re.fullmatch(r"[A-Za-z](_?[A-Za-z0-9])*", name):
        raise InputError(
            f'`name`="{name}" is not a valid design name: use up to {MAX_NAME_LENGTH} letters, '
            'digits and single inner underscores, starting with a letter, as in "top_tagger"'
        )
    reserved_in = [
        language for language, words in _RESERVED_WORDS.items() if name.lower() in words.split()
    ]
    reserved_in += ["hls4ml"] * bool(re.fullmatch(_HLS4ML_NAME_PATTERN, name.lower()))
    if reserved_in:
        raise InputError(
            f'`name`="{name}" is not a valid design name: it is reserved in {reserved_in[0]}; '
            f'try "my_{name}_v1"'
        )
    return name
