"""The order of a tree's leaves, and the place of each of its nodes."""

from statistics import fmean

from loanscope.figures.spec import Row


class Tree:
    """From rows in the order of their `node`: the leaves, then the inner nodes, the root last."""

    def __init__(self, rows: list[Row]) -> None:
        self.rows, self.root = rows, len(rows) - 1
        self.children = {
            row["node"]: (row["left_child"], row["right_child"])
            for row in rows
            if row["left_child"] is not None
        }
        self.members = [frozenset([row["unit"]]) for row in rows if row["left_child"] is None]
        for left, right in self.children.values():
            self.members.append(self.members[left] | self.members[right])
        self.has_heights = rows[-1]["height"] is not None

    def in_order(self) -> list[int]:
        """Leaves and inner nodes by turns: each inner node stands between its two subtrees.

        So no line runs through the gap behind a node, which is left for its support.
        """
        order, waiting = [], [(self.root, False)]
        while waiting:
            node, is_opened = waiting.pop()
            if is_opened or node not in self.children:
                order.append(node)
            else:
                left, right = self.children[node]
                waiting += [(right, False), (node, True), (left, False)]
        return order

    def leaves(self) -> list[Row]:
        return [self.rows[node] for node in self.in_order()[::2]]

    def depths(self) -> list[float]:
        """Each node's distance from the root."""
        if self.has_heights:
            return [self.rows[-1]["height"] - row["height"] for row in self.rows]
        depths = [0.0] * len(self.rows)
        for node, (left, right) in reversed(self.children.items()):
            depths[left] = depths[node] + self.rows[node]["left_length"]
            depths[right] = depths[node] + self.rows[node]["right_length"]
        return depths

    def face(self, other: "Tree") -> None:
        """Turn each fork so that the leaves come as nearly as may be in the other's order."""
        place = {leaf["unit"]: k for k, leaf in enumerate(other.leaves())}
        middle = [fmean(place[unit] for unit in members) for members in self.members]
        for node, (left, right) in self.children.items():
            if middle[left] > middle[right]:
                self.children[node] = right, left
