from storymind.dag.job import current_job
from storymind.pretrain.links import link_prediction
from storymind.pretrain.masking import masking
from storymind.pretrain.sentiment import node_sentiment
from storymind.pretrain.unsupervised import passages_of, pretrain
from storymind.records import Graph
from storymind.train.joint import JointModel

with current_job(globals()) as job, job.output_folder() as folder:
    settings, graphs = job.config.pretrain, passages_of(job.read(Graph))
    model = JointModel(job.start, job.runtime(), settings.seed)
    objective = {"masking": masking, "link": link_prediction, "sentiment": node_sentiment}[settings.objective]
    pretrain(model, *objective(model, graphs), graphs, settings, job.checkpoint, job.rule)
    model.save(folder)
