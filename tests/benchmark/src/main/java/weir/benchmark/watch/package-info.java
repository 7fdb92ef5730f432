/** The four experiments of Razniewski, Sadiq and Zhou on completeness over hierarchies, with their naive baseline. */
@NullMarked
package weir.benchmark.watch;

import org.jspecify.annotations.NullMarked;
