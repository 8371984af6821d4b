import java.util.ArrayList;
import java.util.LinkedList;
import java.util.ListIterator;

/** All the set-up there is: where the iterators come from. */
class Lists {
    static ListIterator<Integer> arrayList() {
        return new ArrayList<Integer>().listIterator();
    }

    static ListIterator<Integer> linkedList() {
        return new LinkedList<Integer>().listIterator();
    }
}
